// The real `whyso serve` in a home of its own, and the steps that several tests take.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

const ROOT = resolve(import.meta.dirname, "../..");
export const LONG = { timeout: 150_000 };

export const test = base.extend<{ scratch: string }, { server: { url: string; home: string } }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const home = realpathSync(mkdtempSync(join(tmpdir(), "whyso-")));
      const program = process.env.WHYSO_BIN ?? join(ROOT, "target/debug/whyso");
      const child = spawn(program, ["serve", "--port", "0"], {
        // No test may reach a publisher, even by mistake.
        env: { ...process.env, WHYSO_HOME: home, WHYSO_DATA_MIRROR: "http://127.0.0.1:0" },
        stdio: ["ignore", "pipe", "ignore"],
      });
      const url = await new Promise<string>((found, failed) => {
        createInterface(child.stdout).on("line", (line) =>
          line.match(/http:\S+#token=\S+/)?.forEach((url) => found(url)),
        );
        child.on("error", failed).on("exit", (status) => failed(new Error(`whyso serve ended with status ${status}`)));
      });
      await use({ url, home });
      if (child.kill()) await once(child, "exit");
      rmSync(home, { recursive: true, force: true });
    },
    { scope: "worker" },
  ],

  async scratch({ server }, use) {
    await use(mkdtempSync(join(server.home, "files-")));
  },

  /** Starts at the welcome screen, and fails on any script error, refusal by the content policy or outside request. */
  async page({ page, server }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(new URL(server.url).origin) || faults.push(request.url()));
    await page.goto(server.url);
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** A file of the shared folder. Without it the test is skipped, or fails in CI. */
export function shared(path: string): string {
  const found = resolve(ROOT, "../shared", path);
  if (!existsSync(found) && process.env.CI === "true") throw new Error(`${found} is missing`);
  test.skip(!existsSync(found), `${found} is missing`);
  return found;
}

export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole("button", { name, exact: true });
export const region = (page: Page, name: string): Locator => page.getByRole("region", { name, exact: true });
export const caseRows = (page: Page): Locator => page.getByRole("table", { name: "Cases" }).locator("tbody tr");

export async function settled(page: Page): Promise<void> {
  await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
}

export async function go(page: Page, screen: string): Promise<void> {
  await page.getByRole("navigation", { name: "Project" }).getByRole("link", { name: screen }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(screen);
}

export async function enter(page: Page, label: string, text: string): Promise<void> {
  const field = page.getByRole("textbox", { name: label, exact: true });
  await field.fill(text);
  await field.blur();
}

/** Goes to the figures of the check that was last looked at. */
export async function details(page: Page): Promise<void> {
  await go(page, "Findings");
  await page.getByRole("link", { name: "Details", exact: true }).click();
  await settled(page);
}

export async function openSample(page: Page): Promise<void> {
  await button(page, "Open the sample").click();
  await expect(page.getByRole("heading", { name: "Findings", level: 1 })).toBeVisible(LONG);
  await details(page);
}

export async function openFirstCase(page: Page): Promise<void> {
  await caseRows(page).first().getByRole("link").click();
  await expect(region(page, "History")).toBeVisible();
  await settled(page);
}

export async function finished(page: Page): Promise<void> {
  await expect(region(page, "Audit")).toContainText("The audit is finished", LONG);
  await settled(page);
}

/** Forty simulated users of three tastes, and thirty films, in MovieLens's `::` form. */
export function writeFilms(folder: string, title = (id: number) => `Film ${id}`): { ratings: string; items: string } {
  const ids = Array.from({ length: 30 }, (_, at) => at + 1);
  const genre = (id: number): string | undefined => ["Comedy", "Horror", "Drama"][id % 3];
  const rows = Array.from({ length: 40 }, (_, user) =>
    ids
      .filter((id) => (user * 7 + id * id + user * id) % 11 < (id % 3 === user % 3 ? 7 : 2))
      .map((id) => `${user + 1}::${id}::${id % 3 === user % 3 ? 5 : 1 + ((user + id) % 4)}::${978_300_000 + id}\n`),
  );
  const files = { ratings: join(folder, "ratings.dat"), items: join(folder, "movies.dat") };
  mkdirSync(folder, { recursive: true });
  writeFileSync(files.ratings, rows.flat().join(""));
  writeFileSync(files.items, ids.map((id) => `${id}::${title(id)} (${1970 + id})::${genre(id)}\n`).join(""));
  return files;
}

export async function startFrom(page: Page, files: { ratings: string; items: string }): Promise<void> {
  await button(page, "Start from my files").click();
  await enter(page, "Ratings file", files.ratings);
  await enter(page, "Items file", files.items);
  await expect(page.getByRole("table", { name: "Items file: the first rows" })).toBeVisible();
  await settled(page);
}

/** Checks the screen against WCAG AA in both themes, and keeps a picture of each in the test's folder. */
export async function inspect(page: Page, name: string): Promise<void> {
  await settled(page);
  await page.mouse.move(0, 0);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`) });
    const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().withTags(tags).analyze();
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
  }
}
