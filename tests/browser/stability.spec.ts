import { expect, type Page } from "@playwright/test";

import {
  button,
  caseRows,
  details,
  finished,
  go,
  inspect,
  openFirstCase,
  openSample,
  region,
  settled,
  test,
} from "./workbench";

async function openStability(page: Page): Promise<void> {
  await openSample(page);
  await page.getByRole("combobox", { name: "Check" }).selectOption("Stability");
  await expect(page.getByText("Does the explanation hold under noise?")).toBeVisible();
  await settled(page);
}

test("a cell of the heat map leads to a case with both histories and the words that differ", async ({ page }) => {
  await openStability(page);
  await expect(page.getByRole("row", { name: /planted-same-for-all/ }).first()).toContainText("No clear response");
  await inspect(page, "findings");
  const cell = page.getByRole("link", { name: /^drift, level 3 .* drop/ }).first();
  await cell.evaluate((mark) => mark.scrollIntoView({ block: "center" }));
  await inspect(page, "heat-map");
  await cell.click();
  await expect(page.getByText("drift, level 3")).toBeVisible();
  await inspect(page, "cases");
  await caseRows(page).first().getByRole("link").click();

  const [original, changed] = [region(page, "Original"), region(page, "Changed")];
  await expect(page.getByRole("heading", { name: "Drift, level 3" })).toBeVisible();
  await expect(changed.getByRole("insertion").first()).toBeVisible();
  await expect(original.locator("blockquote")).toHaveText(/^Because you watched \S/);
  const events = await original.getByRole("listitem").count();
  await expect(changed.getByText("new", { exact: true })).toHaveCount(Math.max(1, Math.floor((events * 30) / 100)));
  await inspect(page, "case");

  await page.getByRole("button", { name: /^Noise, level 5/ }).click();
  await expect(changed.getByRole("listitem")).toHaveCount(events + Math.floor(events / 2));
  await page.getByRole("button", { name: /^Shuffle, level 5/ }).click();
  await expect(changed.getByText("moved", { exact: true })).toHaveCount(events);
  await expect(page.getByText("Never reached the writer")).toBeVisible();
  await expect(changed.getByRole("insertion")).toHaveCount(0);
});

test("narrators are compared in pairs", async ({ page }) => {
  await openStability(page);
  await page.getByRole("link", { name: "Compare" }).click();
  await expect(page.getByRole("row", { name: /planted-latest-event/ }).first()).toContainText(
    "Worse on responsiveness",
  );
  await inspect(page, "compare");
});

test("a stray click is ranked, and can be taken out again", async ({ page }) => {
  await openSample(page);
  await go(page, "Cases");
  await openFirstCase(page);
  const picks = region(page, "Top picks now");
  const ranking = picks.getByRole("list").first();
  const before = await ranking.innerText();
  const strays = picks.getByRole("list", { name: "Stray clicks" }).getByRole("listitem");
  for (let click = 0; click < 4; click++) await button(picks, "Add a stray click").click();
  await expect(strays).toHaveCount(4);
  await expect(ranking).not.toHaveText(before, { useInnerText: true });
  await inspect(page, "stray");

  for (let click = 0; click < 4; click++) await strays.first().getByRole("button").click();
  await expect(ranking).toHaveText(before, { useInnerText: true });
});

test("the simulated shop is made offline, with its plan, and is marked as simulated", async ({ page }) => {
  await button(page, "Start from my files").click();
  await button(page, "Get a data set…").click();
  await page.getByRole("radio", { name: /^Simulated shop, 100 / }).check();
  await inspect(page, "shop");
  await button(page, "Make it").click();
  await expect(page.getByRole("textbox", { name: "Ratings file" })).toHaveValue(/simulated-purchases/);
  await button(page, "Create and run").click();
  await finished(page);
  await details(page);
  await expect(page.getByText("each of 100 simulated users in 75 ways")).toBeVisible();

  await go(page, "Cases");
  await caseRows(page).first().getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Simulated user");
  await page.getByRole("button", { name: /^Missing, level 5/ }).click();
  await page.getByRole("radio", { name: "3" }).check();
  await expect(region(page, "Changed").getByText("no category").first()).toBeVisible();
  await inspect(page, "shop-case");

  await go(page, "Plan");
  await page.getByRole("checkbox", { name: "Level 5" }).uncheck();
  await page.getByText("Repeats, scoring and removal sets").click();
  await page.getByText("60 changes to each history").scrollIntoViewIfNeeded();
  await inspect(page, "plan");
});
