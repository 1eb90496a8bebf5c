// A product manager's whole path, with no file, plan or terminal.

import { cpSync } from "node:fs";

import { expect } from "@playwright/test";

import { button, caseRows, enter, go, openFirstCase, openSample, region, settled, test } from "./workbench";

test("a product manager browses the sample, edits a history, compares narrators and pins a case", async ({
  page,
  scratch,
}) => {
  await openSample(page);
  // Other tests share the sample, so the pin goes into a copy.
  const sample = new URLSearchParams(page.url().split("?")[1]).get("project") ?? "";
  cpSync(sample, scratch, { recursive: true });
  await page.evaluate(
    (hash) => (location.hash = hash),
    `#/findings?${new URLSearchParams({ project: scratch, check: "faithfulness" })}`,
  );

  await page.getByRole("link", { name: "See which" }).click();
  await expect(page.getByText(/^Not met for .*planted-wrong-genre/)).toBeVisible();
  await go(page, "Cases");
  const checks = page.getByRole("navigation", { name: "Project" });
  await checks.getByRole("link", { name: "Recourse" }).click();
  await expect(caseRows(page).first()).toContainText(/raise|lower/i);
  await checks.getByRole("link", { name: "Faithfulness" }).click();
  await expect(caseRows(page).first()).toContainText("Because you watched");
  await openFirstCase(page);

  await button(page, "Remove the marked").click();
  await expect(region(page, "Top picks now").getByRole("status")).toContainText("out of the top 5");
  await expect(region(page, "The writers, side by side")).toContainText(/rules[^]*planted-wrong-genre/);
  await button(page, "Review").click();
  await page.getByRole("radio", { name: "Pin" }).check();
  await enter(page, "What it shows (optional)", "A few films decide it");
  await enter(page, "Your name", "Ana");
  await button(page, "Pin the case").click();
  await expect(button(page, "Review (1)")).toBeVisible();

  await go(page, "Findings");
  await page.getByRole("link", { name: "Compare", exact: true }).click();
  await settled(page);
  await page.getByRole("radio", { name: "Writers" }).check();
  await expect(page.getByRole("row", { name: "planted-wrong-genre" }).first()).toContainText(/worse on/i);
  await page.getByRole("link", { name: "Reviews", exact: true }).click();
  await expect(region(page, "Pinned examples")).toContainText("A few films decide it");
  await expect(region(page, "Pinned examples")).toContainText(/in \d+ of 200 cases/);
});
