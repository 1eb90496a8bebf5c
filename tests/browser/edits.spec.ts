// Nothing that a user has typed, chosen or saved is lost or changed in silence.

import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { expect, type Page } from "@playwright/test";

import { button, caseRows, enter, go, inspect, region, settled, test, writeFilms } from "./workbench";

const PROGRAM = process.env.WHYSO_BIN ?? resolve(import.meta.dirname, "../../target/debug/whyso");
const FILMS = '[recommender]\ninteractions = "ratings.dat"\nitems = "movies.dat"\nusers = 12\n';
const CHECK = '[faithfulness]\nmethods = ["smallest"]\n';

function whyso(folder: string, words: string): string {
  const env = { ...process.env, WHYSO_HOME: join(folder, "home") };
  return execFileSync(PROGRAM, words.split(" "), { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

async function open(page: Page, folder: string, screen: string): Promise<void> {
  await page.evaluate(`location.hash = "#/${screen}?project=${encodeURIComponent(join(folder, "project"))}"`);
  await expect(page.getByRole("navigation", { name: "Project" })).toBeVisible();
  await settled(page);
}

/** Audits the plan into the folder's `project`, and opens a screen of it. */
async function audited(page: Page, folder: string, plan: string, screen = "plan"): Promise<void> {
  writeFilms(folder);
  writeFileSync(join(folder, "plan.toml"), plan);
  whyso(folder, "audit plan.toml --project project");
  await open(page, folder, screen);
}

/** A tab that is beside the first, and so is not told when that one saves. */
async function secondTab(page: Page, url: string, folder: string, screen = "plan"): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(url);
  await open(tab, folder, screen);
  return tab;
}

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

async function save(page: Page): Promise<void> {
  await button(region(page, "Unsaved changes"), "Save").click();
  await expect(region(page, "Unsaved changes")).toHaveCount(0);
}

async function addThreshold(page: Page, limit: string): Promise<void> {
  await button(page, "Add a threshold…").click();
  await page.getByRole("dialog").getByRole("combobox", { name: "Measure" }).selectOption("Set found");
  await enter(page, "Limit (%)", limit);
  await button(page.getByRole("dialog"), "Add it").click();
}

test("a second tab erases nothing, and locks and runs only what it showed", async ({ page, scratch, server }) => {
  await audited(page, scratch, FILMS + CHECK);
  const tab = await secondTab(page, server.url, scratch);
  await addThreshold(page, "25");
  await enter(page, "Seed", "1");
  await save(page);
  await addThreshold(tab, "50");
  await enter(tab, "Seed", "2");
  await button(tab, "Save").click();
  await expect(tab.getByRole("alert")).toContainText(/changed elsewhere.*seed was set to 1/s);
  await inspect(tab, "overtaken");
  await tab.reload();
  await save(tab);
  await expect(region(tab, "As a file")).toContainText(/seed = 2.*at_least = 0\.25.*at_least = 0\.5/s);

  await button(page, "Lock the plan…").click();
  await button(page, "Lock it").click();
  await expect(page.getByRole("dialog")).toContainText("changed since this window showed it");
  await inspect(page, "stale-lock");
  expect(whyso(scratch, "export project amendments")).toBe("");
  await button(page, "Cancel").click();
  await expect(field(page, "Seed")).toHaveValue("2");

  await enter(page, "Seed", "3");
  await save(page);
  await button(tab, "Run the audit").click();
  await expect(region(tab, "Audit")).toContainText("changed since this window showed it");
  await expect(field(tab, "Seed")).toHaveValue("3");
  await button(tab, "Lock the plan…").click();
  await button(tab, "Lock it").click();
  await expect(region(tab, "Locked")).toBeVisible();
});

test("two tabs' corrections of tags are both kept", async ({ page, scratch, server }) => {
  const messages = ["no_strategy", "opinion_inquiry", "encouragement"].flatMap((strategy) => [
    { role: "user", content: "Hello." },
    { role: "assistant", content: `Words of ${strategy}.`, strategy },
  ]);
  const chats = Array.from({ length: 10 }, (_, id) => JSON.stringify({ id, messages }));
  writeFileSync(join(scratch, "chats.jsonl"), chats.join("\n"));
  await audited(page, scratch, '[dialogue]\ndialogues = "chats.jsonl"\nresponders = ["planted-own-replies"]\n');
  const tabs = [page, await secondTab(page, server.url, scratch)];
  for (const tab of tabs) {
    await go(tab, "Cases");
    await caseRows(tab).first().getByRole("link").click();
  }
  for (const [at, tab] of tabs.entries()) {
    const turn = tab.getByRole("listitem", { name: `Turn ${at + 2}` });
    await turn.getByRole("combobox").last().selectOption("no_strategy");
    await expect(tab.getByText(at ? "2 changed tags wait in the plan." : "waits in the plan.")).toBeVisible();
  }
});

test("a number is read whole or not at all", async ({ page, scratch }) => {
  await audited(page, scratch, FILMS + CHECK);
  const type = async (label: string, text: string): Promise<void> => {
    await field(page, label).selectText();
    await field(page, label).pressSequentially(text);
    await field(page, label).blur();
  };
  await type("Sample size", "1,000");
  await expect(field(page, "Sample size")).toHaveValue("1000");
  await type("Seed", "12x");
  await button(page, "Save and run").click();
  await expect(field(page, "Seed")).toBeFocused();
  await expect(field(page, "Seed")).toHaveValue("12x");
  await inspect(page, "no-number");
  await page.reload();
  await expect(field(page, "Seed")).toHaveValue("0");

  await button(page, "Add a threshold…").click();
  await page.getByRole("dialog").getByRole("combobox", { name: "Measure" }).selectOption("Set found");
  await type("Limit (%)", "0,8");
  await type("Margin (points)", "1,000");
  await button(page, "Add it").click();
  await expect(page.getByRole("dialog")).toContainText("That could be 1000 or 1");
  await type("Margin (points)", "0,5");
  await button(page, "Add it").click();
  await save(page);
  await expect(region(page, "As a file")).toContainText(/users = 1000.*at_least = 0\.008/s);
});

test("“Save as a file” replaces only a plan that it wrote", async ({ page, scratch }) => {
  await audited(page, scratch, `# By hand.\n${FILMS}${CHECK}`);
  symlinkSync(join(scratch, "movies.dat"), join(scratch, "link.toml"));
  const saveAs = async (name: string): Promise<void> => {
    await button(page, "Save as a file…").click();
    await settled(page);
    await enter(page, "Path", join(scratch, name));
    await button(page.getByRole("dialog"), "Save").click();
  };
  for (const name of ["project/project.sqlite", "ratings.dat", "link.toml", "plan.toml"]) {
    const before = readFileSync(join(scratch, name));
    await saveAs(name);
    await button(page.getByRole("dialog"), "Replace").click();
    await expect(page.getByRole("alert")).toContainText(new RegExp(`${name} (is part of the project|holds a plan)`));
    expect(readFileSync(join(scratch, name)).equals(before)).toBe(true);
    await button(page, "Dismiss").click();
  }
  await saveAs("audit.toml");
  await expect(page.getByText("Wrote the plan")).toBeVisible();
  await enter(page, "Seed", "9");
  await save(page);
  await saveAs("audit.toml");
  await button(page.getByRole("dialog"), "Replace").click();
  await expect.poll(() => readFileSync(join(scratch, "audit.toml"), "utf8")).toContain("seed = 9");
});

test("with a preset, every column can be made to stay", async ({ page, scratch }) => {
  const free = ["NumInqLast6M", "NetFractionRevolvingBurden", "NumRevolvingTradesWBalance"];
  free.push("NumSatisfactoryTrades", "MSinceMostRecentInqexcl7days");
  const row = (at: number): string => `${free.map((_, n) => (at * (n + 3)) % 17)},${at % 17 > 8 ? "Good" : "Bad"}\n`;
  const rows = Array.from({ length: 100 }, (_, at) => row(at));
  writeFileSync(join(scratch, "heloc.csv"), `${free},RiskPerformance\n${rows.join("")}`);
  await button(page, "Start from my files").click();
  await page.getByText("A classifier", { exact: true }).click();
  await enter(page, "Table of people", join(scratch, "heloc.csv"));
  await page.getByRole("combobox", { name: "Preset" }).selectOption({ label: "heloc" });
  const freed = page.getByRole("radio", { name: "May change", checked: true });
  await expect(freed).toHaveCount(5);
  for (const name of free) await page.getByRole("group", { name, exact: true }).getByText("Stays").click();
  await settled(page);
  await expect(freed).toHaveCount(0);
  await button(page, "Create and run").click();
  await expect(page.getByRole("alert")).toContainText("No feature may change");

  await page.getByRole("group", { name: "NumSatisfactoryTrades", exact: true }).getByText("May change").click();
  await enter(page, "Keep it in", scratch);
  await button(page, "Create").click();
  await go(page, "Plan");
  await expect(freed).toHaveCount(1);
  await expect(region(page, "As a file")).toContainText(/wanted = "Good".*missing = \["-7", "-8", "-9"\]/s);
});

test("a model that was set aside comes back, and no other takes its place", async ({ page, scratch }) => {
  writeFileSync(join(scratch, "shown.csv"), "user,item,text\n1,30,Because you watched comedies\n");
  const check = `[narrator.product]\nexplanations = "shown.csv"\n${CHECK}narrators = ["rules", "product"]\n`;
  await audited(page, scratch, `${FILMS}model = "item-knn"\n${check}`);
  const plan = await region(page, "As a file").innerText();
  const without = page.getByRole("checkbox", { name: "I don’t have the product’s model" });
  await go(page, "Writers");
  await without.check();
  await save(page);
  await page.reload();
  await without.uncheck();
  await save(page);
  await go(page, "Plan");
  await expect(region(page, "As a file")).toHaveText(plan, { useInnerText: true });

  await go(page, "Writers");
  await without.check();
  await page.evaluate("localStorage.clear()");
  await without.uncheck();
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("names no model");
  await inspect(page, "no-model");
  await page.getByRole("link", { name: "Choose the model" }).click();
  await expect(field(page, "Model file")).toBeEmpty();
});

test("a typed prompt outlives the screen, and is saved with the plan", async ({ page, scratch }) => {
  await audited(page, scratch, `${FILMS}[llm.local]\nurl = "http://127.0.0.1:1/v1"\nmodel = "unused"\n${CHECK}`);
  const prompt = field(page, "The prompt’s text");
  const show = async (): Promise<void> => {
    await go(page, "Writers");
    await page.getByText("Prompts", { exact: true }).click();
  };
  await show();
  await prompt.fill("Be brief: {couses}");
  await button(page, "Save").click();
  await expect(region(page, "Unsaved changes")).toContainText("couses");
  await prompt.fill("Be brief: {causes}");
  await go(page, "Plan");
  await page.reload();
  await save(page);
  await expect(region(page, "As a file")).toContainText('narrate = "prompts/narrate-');
  await show();
  await expect(prompt).toHaveValue(/^Be brief: \{causes\}/);
});

test("edits of a world outlive the screen, and hold up a plan that would not use them", async ({ page }) => {
  await button(page, "Start from my files").click();
  await page.getByText("A text model", { exact: true }).click();
  await button(page, "Add a concept…").click();
  await page.getByRole("dialog").getByRole("textbox").first().fill("hobby");
  await page.getByRole("dialog").getByRole("textbox").last().fill("none, some");
  await page.keyboard.press("Enter");
  await expect(button(page, "Save the world…")).toBeVisible();
  await page.getByText("A classifier", { exact: true }).click();
  await page.getByText("A text model", { exact: true }).click();
  await expect(button(page, "Save the world…")).toBeVisible();
  await button(page, "Create").click();
  await expect(page.locator(":focus")).toContainText("Save these edits");
  await inspect(page, "unsaved-world");
});
