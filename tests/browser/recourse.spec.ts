import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import {
  button,
  caseRows,
  details,
  enter,
  finished,
  go,
  inspect,
  openSample,
  region,
  settled,
  shared,
  test,
} from "./workbench";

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
  await expect(region(page, "Under additive")).toContainText(/Raise income from [\d,]+ to (between )?[\d,]+/);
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
  await details(page);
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

test("a lender's model is held against its log, and people go by their ids", async ({ page, scratch }) => {
  const lines = readFileSync(shared("data/lender/applicants.csv"), "utf8").split("\n").slice(0, 300);
  writeFileSync(join(scratch, "applicants.csv"), lines.join("\n"));
  await button(page, "Start from my files").click();
  await page.getByText("A classifier", { exact: true }).click();
  await enter(page, "Table of people", join(scratch, "applicants.csv"));
  await enter(page, "Classifier", shared("data/lender/model.onnx"));
  await enter(page, "Wanted outcome", "1");
  await page.getByRole("combobox", { name: "Id column" }).selectOption({ label: "id" });
  await page.getByRole("combobox", { name: "Logged scores or decisions" }).selectOption({ label: "score" });
  await expect(page.getByRole("group", { name: "id", exact: true })).toHaveCount(0);
  await page.getByRole("group", { name: "savings", exact: true }).getByText("May change").click();
  await page.getByText("Columns, codes and limits").click();
  const inputs = lines[0]?.split(",").slice(1, 21) ?? [];
  await enter(page, "The model’s inputs, in order", [...inputs].reverse().join(", "));
  await button(page, "Create and run").click();
  await expect(page.getByRole("alert").last()).toContainText("A00000 is logged as 0.741");
  await inspect(page, "stopped");
  await page.getByRole("combobox", { name: "Id column" }).scrollIntoViewIfNeeded();
  await inspect(page, "form");

  await enter(page, "The model’s inputs, in order", inputs.join(", "));
  await button(page, "Create and run").click();
  await finished(page);
  await go(page, "Cases");
  await expect(caseRows(page).first()).toContainText(/A00\d{3}/);
  await inspect(page, "cases");
  await caseRows(page).first().getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(/A00\d{3}/);
  await inspect(page, "case");
});
