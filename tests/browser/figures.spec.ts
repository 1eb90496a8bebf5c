import { expect, type Locator, type Page } from "@playwright/test";

import { caseRows, go, openSample, region, settled, test } from "./workbench";

const body = (page: Page): Locator => page.locator("main .scroll.grow").last();
const scrolled = (page: Page): Promise<number> => body(page).evaluate((element) => Math.round(element.scrollTop));

async function show(page: Page, screen: string, check: string): Promise<void> {
  const project = new URLSearchParams(page.url().split("?")[1]).get("project") ?? "";
  await page.evaluate(`location.hash = "#/${screen}?${new URLSearchParams({ project, check })}"`);
  await expect(page.getByRole("combobox", { name: "Check" })).toHaveValue(check);
  await settled(page);
}

test.beforeEach(({ page }) => openSample(page));

test("concepts are compared by method, and their places and pairs lead to texts", async ({ page }) => {
  await show(page, "compare", "concepts");
  await expect(region(page, "Paired differences").getByRole("table")).toContainText("Error distance");
  await expect(page.getByRole("radiogroup", { name: "What to compare" })).toHaveCount(0);
  await page.evaluate(`location.hash += "&role=concept"`);
  await expect(page.getByRole("heading", { name: /^Methods against/ })).toBeVisible();

  await show(page, "findings", "concepts");
  await page.getByRole("link", { name: /^The truth puts .* in place 1,/ }).click();
  await expect(page.locator("th[aria-sort]")).toHaveText("Sensitivity");
});

test("Back and Forward return to where a screen was scrolled", async ({ page }) => {
  await show(page, "findings", "faithfulness");
  const figure = body(page).locator("td.figure a[href]").last();
  await figure.scrollIntoViewIfNeeded();
  const inFindings = await scrolled(page);
  expect(inFindings).toBeGreaterThan(500);
  await figure.click();
  await caseRows(page).nth(40).scrollIntoViewIfNeeded();
  const inCases = await scrolled(page);
  expect(inCases).toBeGreaterThan(500);
  await caseRows(page).nth(40).getByRole("link").click();
  await expect(region(page, "History")).toBeVisible();

  await page.goBack();
  await expect.poll(() => scrolled(page)).toBe(inCases);
  await page.goBack();
  await expect.poll(() => scrolled(page)).toBe(inFindings);
  await page.goForward();
  await expect.poll(() => scrolled(page)).toBe(inCases);
  await go(page, "Findings");
  await settled(page);
  expect(await scrolled(page)).toBe(0);
});

test("every check's figures and marks lead to cases that are sorted by them, in a column in view", async ({ page }) => {
  for (const check of ["faithfulness", "stability", "recourse", "concepts", "dialogue", "reasons"]) {
    await show(page, "findings", check);
    const links = body(page).locator('a[href^="#/cases"]');
    const addresses = await links.evaluateAll((all) => all.map((link) => link.getAttribute("href") ?? ""));
    const bySort = new Map<string, string>();
    for (const address of addresses) {
      const keys = new URLSearchParams(address.split("?")[1]);
      expect(keys.has("sort") || keys.has("filter"), address).toBe(true);
      if (keys.has("sort")) bySort.set(keys.get("sort") ?? "", address);
    }
    expect(bySort.size, check).toBeGreaterThan(3);
    for (const [sort, address] of bySort) {
      const answered = page.waitForResponse((reply) => reply.request().postData()?.includes('"Cases"') ?? false);
      await page.evaluate(`location.hash = ${JSON.stringify(address)}`);
      const { columns } = (await (await answered).json()) as { columns: { name: string }[] };
      expect(
        columns.map(({ name }) => name),
        address,
      ).toContain(sort.replace(/^-/, ""));
    }
    await settled(page);
    await expect(page.locator("th[aria-sort]"), check).toBeInViewport({ ratio: 0.9 });
  }
});
