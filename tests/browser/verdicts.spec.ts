// Verdicts that heed protected columns, gaps between groups, and what is unscored. The applicants are simulated.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { button, details, enter, finished, go, inspect, region, settled, test } from "./workbench";

test("a gap between protected groups fails a threshold, and unscored cases show their range", async ({
  page,
  scratch,
}) => {
  // Two in three women owe more than any pay makes up for.
  const rows = Array.from({ length: 400 }, (_, at) => {
    const [pay, debt] = [(at * 11) % 41, ((at * 5) % 23) + (at % 2 && at % 3 ? 60 : 0)];
    return `${pay},${debt},${at % 2 ? "f" : "m"},${pay - debt > 10 ? "yes" : "no"}\n`;
  });
  writeFileSync(join(scratch, "loans.csv"), `pay,debt,sex,repaid\n${rows.join("")}`);
  await button(page, "Start from my files").click();
  await page.getByText("A classifier", { exact: true }).click();
  await enter(page, "Table of people", join(scratch, "loans.csv"));
  await page.getByRole("combobox", { name: "Outcome column" }).selectOption({ label: "repaid" });
  await enter(page, "Wanted outcome", "yes");
  await page.getByRole("group", { name: "pay", exact: true }).getByText("May change").click();
  await page.getByRole("group", { name: "sex", exact: true }).getByText("Protected").click();
  await button(page, "Create").click();
  await go(page, "Plan");

  const dialog = page.getByRole("dialog");
  await button(page, "Add a threshold…").click();
  await dialog.getByRole("combobox", { name: "Measure" }).selectOption("Has recourse");
  await enter(page, "Widest gap between groups (points)", "10");
  await inspect(page, "threshold");
  await button(dialog, "Add it").click();
  await expect(region(page, "Thresholds")).toContainText("Has recourse, with groups at most 10 points apart");
  await button(page, "Add a threshold…").click();
  await dialog.getByRole("combobox", { name: "Measure" }).selectOption("Cost");
  await enter(page, "Limit", "0.5");
  await button(dialog, "Add it").click();
  await button(page, "Save and run").click();
  await finished(page);

  await details(page);
  await page.setViewportSize({ width: 1360, height: 2000 });
  await expect(page.getByText(/^could be [\d.]+ (to|or more)/).first()).toBeVisible();
  await inspect(page, "findings");
  await page.getByRole("navigation", { name: "Findings" }).getByRole("link", { name: "Verdicts" }).click();
  await settled(page);
  await expect(page.getByRole("row", { name: /sex: f, less the rest.*Not met/ })).toBeVisible();
  await expect(page.getByRole("columnheader", { name: "At its worst" })).toBeVisible();
  await expect(region(page, "Findings by group")).toContainText("Gap: the group less the rest");
  await inspect(page, "verdicts");
});
