import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { button, caseRows, enter, finished, go, inspect, openSample, region, settled, test } from "./workbench";

test("the sample's recourses can be read, and tried by hand", async ({ page }) => {
  await openSample(page);
  await page.getByRole("combobox", { name: "Check" }).selectOption({ label: "Recourse" });
  await expect(page.getByText("simulated applicants").first()).toBeVisible();
  await expect(page.getByRole("img", { name: /^A tree/ })).toBeVisible();
  await page.setViewportSize({ width: 1360, height: 5000 });
  await inspect(page, "findings");
  await page.setViewportSize({ width: 1360, height: 860 });

  await page.getByRole("link", { name: /^Under additive, income changes/ }).click();
  await inspect(page, "cases");
  await caseRows(page).first().getByRole("link").click();
  await expect(region(page, "Under additive")).toContainText(/Raise income from [\d,]+ to [\d,]+\./);
  const whatIf = region(page, "What if");
  await button(page, "Try it as l1 advises").click();
  await expect(whatIf).toContainText("Accepted");
  await inspect(page, "case");

  await button(page, "Put all back").click();
  await expect(whatIf).toContainText("with nothing changed");
  await whatIf.getByRole("slider", { name: "Income" }).press("End");
  await expect(whatIf).toContainText("Cost under tree");
});

test("a table with only an outcome column is audited with no recommender", async ({ page, scratch }) => {
  const rows = Array.from({ length: 200 }, (_, at) => {
    const [pay, debt] = [(at * 7) % 31, (at * 5) % 23];
    return `${pay},${debt},${at % 2 ? "f" : "m"},${pay - debt > 5 ? "yes" : "no"}\n`;
  });
  writeFileSync(join(scratch, "loans.csv"), `pay,debt,sex,repaid\n${rows.join("")}`);
  await button(page, "Start from my files").click();
  await page.getByText("A classifier", { exact: true }).click();
  await enter(page, "Table of people", join(scratch, "loans.csv"));
  await page.getByRole("combobox", { name: "Outcome column" }).selectOption({ label: "repaid" });
  await enter(page, "Wanted outcome", "yes");
  await button(page, "Create and run").click();
  await expect(page.getByRole("alert")).toContainText("No feature may change");

  const pay = page.getByRole("group", { name: "pay", exact: true });
  await pay.getByText("May change").click();
  await pay.getByRole("combobox", { name: "Direction" }).selectOption({ label: "Only up" });
  await pay.getByRole("textbox", { name: "Plain name" }).fill("<b>wage</b>");
  await page.getByRole("group", { name: "sex", exact: true }).getByText("Protected").click();
  await page.setViewportSize({ width: 1360, height: 1700 });
  await inspect(page, "start");
  await page.setViewportSize({ width: 1360, height: 860 });
  await button(page, "Create and run").click();
  await finished(page);
  await expect(page.getByText("is to change <b>wage</b>")).toBeVisible();
  await expect(region(page, "By group")).toContainText("sex: f");

  await go(page, "Data");
  await button(page, "Run the preflight").click();
  await expect(region(page, "Preflight")).toContainText("The classifier is a stand-in");
  await inspect(page, "data");
  await go(page, "Plan");
  await settled(page);
  await expect(region(page, "As a file")).toContainText('direction = "up"');
});
