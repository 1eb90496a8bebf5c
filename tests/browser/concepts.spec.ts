import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { button, caseRows, details, enter, finished, go, inspect, openSample, region, test } from "./workbench";

test("the sample's vendor is caught out, and a concept can be set by hand", async ({ page }) => {
  await openSample(page);
  await page.getByRole("combobox", { name: "Check" }).selectOption({ label: "Concepts" });
  const vendor = region(page, "Leaderboard").getByRole("row", { name: /planted-vendor/ });
  await expect(vendor).toContainText("Below the baseline");
  await expect(region(page, "Model sensitivity")).toHaveCount(0);
  await page.setViewportSize({ width: 1360, height: 2500 });
  await inspect(page, "findings");
  await page.setViewportSize({ width: 1360, height: 1100 });
  await page.getByText("Model sensitivity", { exact: true }).click();
  await expect(page.getByRole("heading", { name: "Sensitivity of logistic" })).toBeVisible();
  await inspect(page, "sensitivity");

  await go(page, "Cases");
  await caseRows(page).first().getByRole("link").click();
  const graph = page.getByRole("group", { name: "Causal graph" });
  await graph.getByRole("button", { name: /^education/ }).press("Enter");
  const to = page.getByRole("combobox", { name: "To", exact: true });
  for (const index of [2, 1, 0]) {
    await to.selectOption({ index });
    const value = await to.inputValue();
    await expect(graph.getByRole("button", { name: /^education/ })).toContainText(value, { timeout: 30_000 });
    await expect(region(page, "Counterfactual").locator("ins").first()).toBeVisible();
    await expect(page.getByRole("row", { name: /^propagate/ })).toContainText(/\d\.\d\d$/);
  }
  await expect(page.getByRole("row", { name: /^planted-vendor/ })).toContainText("nothing is claimed");
  await page.setViewportSize({ width: 1360, height: 960 });
  await inspect(page, "case");
});

test("a world is edited, a cycle refused and a claim entered, with no file to start from", async ({ page, server }) => {
  await button(page, "Start from my files").click();
  await page.getByText("A text model", { exact: true }).click();
  const graph = page.getByRole("group", { name: "Causal graph" });
  await graph.getByRole("button", { name: /^age/ }).click();
  const cause = page.getByRole("combobox", { name: "Add a cause" });
  await cause.selectOption({ label: "experience" });
  await expect(page.getByRole("alert")).toContainText(/cycle: age → (education → )?experience → age/);

  await graph.getByRole("button", { name: /^education/ }).click();
  await button(page, "Remove the arrow from race").click();
  await expect(graph.getByRole("button", { name: /^race/ })).toContainText("sensitivity 0.00");
  await button(page, "Add a claim…").click();
  await enter(page, "Vendor", "<b>Acme</b>");
  await button(page, "Add").click();
  for (const concept of ["race", "education"]) await button(region(page, "Claim of <b>Acme</b>"), concept).click();
  await button(page, "Add an effect").click();
  await enter(page, "Change in “recommended”", "0.2");
  await page.setViewportSize({ width: 1360, height: 2300 });
  await inspect(page, "start");

  const path = join(server.home, "fair.toml");
  await button(page, "Save the world…").click();
  await page.getByRole("textbox", { name: "Path" }).fill(path);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "World file" })).toHaveValue(path);
  expect(readFileSync(path, "utf8")).not.toMatch(/^race = /m);
  await enter(page, "Test texts", "30");
  await enter(page, "Texts for explainers", "100");
  await button(page, "Create and run").click();
  await finished(page);
  await details(page);
  await expect(page.getByText("“<b>Acme</b> (claimed)” puts at least 0% of the pairs")).toBeVisible();
});
