import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, type Page } from "@playwright/test";

import { button, caseRows, enter, go, openFirstCase, openSample, region, settled, test } from "./workbench";

test.beforeEach(({ page }) => openSample(page));

async function column(page: Page, name: string): Promise<number[]> {
  await settled(page);
  const at = (await page.getByRole("columnheader").allInnerTexts()).findIndex((text) => text.trim() === name);
  const cells = await caseRows(page)
    .locator(`> :nth-child(${at + 1})`)
    .allInnerTexts();
  expect(cells.length).toBeGreaterThan(0);
  return cells.map(Number);
}

test("unticking the causes takes the recommendation out of the top picks", async ({ page }) => {
  await expect(page.getByRole("navigation", { name: "Project" })).toContainText("Simulated people");
  await go(page, "Cases");
  await openFirstCase(page);
  const [history, picks] = [region(page, "History"), region(page, "Top picks now")];
  const first = await picks.getByRole("listitem").first().innerText();
  const stored = /Rank 1 → (\d+)/.exec(await page.getByRole("main").innerText())?.[1];

  for (const cause of await history.getByRole("checkbox", { name: ", a cause" }).all()) await cause.uncheck();
  await expect(picks.getByRole("status")).toContainText(`now at rank ${stored}, out of the top 5`);
  await expect(region(page, "Rank as films leave")).toContainText("that you unticked");

  await button(history, "Reset").click();
  await expect(picks.getByRole("listitem").first()).toHaveText(first, { useInnerText: true });
  await button(history, "Remove the marked").click();
  await expect(picks.getByRole("status")).toContainText(`now at rank ${stored},`);

  await button(page, "Try the set of accent").click();
  await expect(page.getByRole("combobox", { name: "Method" })).toHaveValue("accent");
  await expect(history.getByRole("checkbox", { name: ", a cause", checked: true })).toHaveCount(0);
  await settled(page);
  await expect(picks.getByRole("status")).toContainText("out of the top 5");
});

test("a late reply to an earlier edit is dropped", async ({ page }) => {
  await go(page, "Cases");
  await openFirstCase(page);
  const picks = region(page, "Top picks now");
  const before = await picks.getByRole("list").first().innerText();
  let release = (): void => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const isEdit = (body: string | null): boolean => /"WhatIf".*"removed":\["/.test(body ?? "");
  await page.route("**/api", async (route) => {
    if (isEdit(route.request().postData())) await held;
    await route.continue();
  });

  await button(page, "Remove the marked").click();
  await button(page, "Reset").click();
  await settled(page);
  const late = page.waitForEvent("requestfinished", (request) => isEdit(request.postData()));
  release();
  await late;
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  expect(await picks.getByRole("list").first().innerText()).toBe(before);
});

test("cases are searched, sorted and filtered, and the query survives a visit to one", async ({ page }) => {
  await go(page, "Cases");
  await button(page, "Next page").click();
  await expect(page.getByText(/^51–100\s+of/)).toBeVisible();

  const search = page.getByRole("searchbox");
  await search.fill("no such film anywhere");
  await button(page, "Show all cases").click();
  await search.pressSequentially("action films");
  await settled(page);
  for (const row of await caseRows(page).allInnerTexts()) expect(row).toMatch(/action/i);

  await button(page, "Set size").click();
  const rising = await column(page, "Set size");
  expect(rising).toEqual(rising.toSorted((a, b) => a - b));
  await button(page, "Reverse the order").click();

  await button(page, "Filter").click();
  await page.getByRole("combobox", { name: "Measure" }).selectOption({ label: "Set size" });
  await enter(page, "At most", "5");
  await button(page, "Add the filter").click();
  const falling = await column(page, "Set size");
  expect(falling).toEqual(falling.toSorted((a, b) => b - a));
  expect(falling[0]).toBeLessThanOrEqual(5);
  const listed = await caseRows(page).allInnerTexts();

  await search.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(page.getByText(`1 of ${listed.length}`, { exact: true })).toBeVisible();
  await page.keyboard.press("j");
  await expect(page.getByText(`2 of ${listed.length}`, { exact: true })).toBeVisible();
  await page.goBack();
  await page.reload();
  await expect(search).toHaveValue("action films");
  await expect(caseRows(page)).toHaveText(listed, { useInnerText: true });

  await button(page, "Remove the filter Set size: at most 5").click();
  expect((await column(page, "Set size"))[0]).toBeGreaterThan(5);
});

test("a figure and a chart's bar lead to their cases", async ({ page }) => {
  const row = page.getByRole("row").filter({ hasText: "planted-wrong-genre" }).first();
  await expect(row).toContainText("Does not beat chance");
  await row.getByRole("link").first().hover();
  await expect(page.getByRole("tooltip")).toContainText(/95% interval[^]*Baseline[^]*scored/);
  await row.getByRole("link").first().click();
  await expect(page.getByRole("combobox", { name: "Writer" })).toHaveValue("planted-wrong-genre");

  await page.goBack();
  await page.getByRole("figure").filter({ hasText: "How large the sets are" }).getByRole("link").nth(2).click();
  await expect(page.getByRole("button", { name: "Remove the filter Set size" })).toBeVisible();
  await expect(caseRows(page).first()).toBeVisible();
});

test("methods are compared in pairs", async ({ page }) => {
  await page.getByRole("link", { name: "Compare", exact: true }).click();
  const size = (method: string) => page.getByRole("row", { name: method }).first().getByRole("link").first();
  await expect(size("accent")).toHaveText(/^\s*\+\d/);
  await page.getByRole("combobox", { name: "Against" }).selectOption("accent");
  await expect(size("smallest")).toHaveText(/^\s*−\d/);
});

test("a table is exported, and a file is replaced only when the user says so", async ({ page, scratch }) => {
  const path = join(scratch, "removals.csv");
  for (const again of [false, true]) {
    await button(page, "Export…").click();
    await page.getByRole("combobox", { name: "Table" }).selectOption("removals");
    await button(page, "Choose where…").click();
    await settled(page);
    await enter(page, "Path", path);
    await button(page, "Save").click();
    if (again) await button(page, "Replace").click();
    await expect(page.getByText(/^Wrote [\d,]+ rows/)).toBeVisible();
  }
  expect(readFileSync(path, "utf8")).toMatch(/^user,method,rule/);
});

test("the token leaves the address, and the theme and the project are remembered", async ({ page }) => {
  expect(page.url()).not.toContain("token");
  await page.getByRole("radio", { name: "Dark" }).check();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.getByRole("link", { name: "Projects" }).click();
  await region(page, "Recent projects").getByRole("link", { name: "Sample" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Findings");
});
