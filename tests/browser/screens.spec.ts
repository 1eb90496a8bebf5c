// Every screen, in both themes, against WCAG AA. Each leaves its pictures in test-results/browser.

import { expect } from "@playwright/test";

import { button, go, inspect, LONG, openFirstCase, openSample, region, startFrom, test, writeFilms } from "./workbench";

test("the screens before a project", async ({ page, scratch }) => {
  await inspect(page, "welcome");
  await button(page, "Open a project").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await inspect(page, "chooser");
  await page.keyboard.press("Escape");

  await startFrom(page, writeFilms(scratch));
  await inspect(page, "start");
  await button(page, "Get a data set…").click();
  const terms = page.getByRole("dialog");
  await expect(button(terms, "Fetch")).toBeDisabled();
  await inspect(page, "terms");
  await terms.getByRole("checkbox", { name: "I accept" }).check();
  await button(terms, "Fetch").click();
  await expect(page.getByRole("alert")).toContainText("127.0.0.1", LONG);
  await inspect(page, "fetch-failed");

  await button(page, "Create").click();
  await go(page, "Findings");
  await inspect(page, "no-findings");
});

test("the screens of a project", async ({ page }) => {
  await openSample(page);
  await inspect(page, "findings");
  await button(page, "Export…").click();
  await inspect(page, "export");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Compare", exact: true }).click();
  await expect(page.getByRole("combobox", { name: "Against" })).toBeVisible();
  await inspect(page, "compare");

  await go(page, "Cases");
  await inspect(page, "cases");
  await button(page, "Filter").click();
  await inspect(page, "filter");
  await page.keyboard.press("Escape");
  await openFirstCase(page);
  await button(page, "Remove the marked").click();
  await expect(page.getByText("that you unticked")).toBeVisible();
  await inspect(page, "case");

  await go(page, "Studies");
  await inspect(page, "studies");
  await go(page, "Data");
  await button(page, "Run the preflight").click();
  await expect(region(page, "Preflight")).toContainText("Repeatability", LONG);
  await inspect(page, "data");
  await go(page, "Plan");
  await page.getByRole("checkbox", { name: "shap", exact: true }).check();
  await inspect(page, "plan");
  await button(page, "Discard").click();
});

test("each check brings its files and its form, which can be taken out and put back", async ({ page }) => {
  await openSample(page);
  await go(page, "Data");
  for (const name of ["What was shown", "Table of people", "Concepts", "Dialogues"])
    await expect(region(page, name)).toBeVisible();

  await go(page, "Plan");
  for (const title of ["Reasons", "Faithfulness", "Stability", "Recourse", "Concepts", "Dialogue"]) {
    const fields = region(page, title).locator("input");
    await button(page, `Remove ${title.toLowerCase()}`).click();
    await expect(fields).toHaveCount(0);
    await button(page, `Add ${title.toLowerCase()}`).click();
    await expect(fields.first()).toBeVisible();
  }
  await button(page, "Discard").click();
});
