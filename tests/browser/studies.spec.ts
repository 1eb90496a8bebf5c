// A study from the organiser's form to a participant's phone, the kiosk, and back.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

import { expect, type Page } from "@playwright/test";

import { button, enter, go, inspect, LONG, openSample, region, test, writeFilms } from "./workbench";

const PROGRAM = process.env.WHYSO_BIN ?? resolve(import.meta.dirname, "../../target/debug/whyso");
const MARKUP = `<img src=x onerror="document.title='ran'"><b>bold</b>`;

/** A project in which every film's title, and every explanation that was logged, holds markup. */
function audited(folder: string): (words: string) => string {
  const env = { ...process.env, WHYSO_HOME: join(folder, "home") };
  const whyso = (words: string): string =>
    execFileSync(PROGRAM, words.split(" "), { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
  writeFilms(folder, (id) => `${MARKUP} ${id}`);
  const logged = Array.from({ length: 40 }, (_, at) => ({ user: `${at + 1}`, item: "1", text: `Because ${MARKUP}` }));
  writeFileSync(join(folder, "shown.jsonl"), logged.map((row) => JSON.stringify(row)).join("\n"));
  const files = '[recommender]\ninteractions = "ratings.dat"\nitems = "movies.dat"\nmodel = "ease"\n';
  const check = `[faithfulness]\nnarrators = ["rules", "product"]\n`;
  writeFileSync(join(folder, "plan.toml"), `${files}[narrator.product]\nexplanations = "shown.jsonl"\n${check}`);
  whyso("audit plan.toml --project project");
  return whyso;
}

const question = (page: Page, number: number): Promise<void> =>
  expect(page.getByRole("heading", { level: 2, name: new RegExp(`^Question ${number} of`) })).toBeFocused();

/** Answers by key from question `from` to the end, and does what an attention check says. */
async function answerAll(page: Page, from: number, last: number): Promise<void> {
  for (let number = from; number <= last; number++) {
    await question(page, number);
    const wanted = /Please choose “(.+)”/.exec(await page.locator(".texts").innerText())?.[1] ?? "Yes";
    const practice = await page.getByText("Practice", { exact: true }).isVisible();
    await page.keyboard.press((await button(page, wanted).getAttribute("aria-keyshortcuts")) ?? "");
    if (!practice) continue;
    await expect(button(page, "Continue")).toBeFocused();
    await page.keyboard.press("Enter");
  }
  await expect(page.getByRole("heading", { name: "That was the last question" })).toBeFocused();
}

test("a participant finishes by keyboard on a phone, through a reload and an offline spell", async ({
  browser,
  scratch,
}) => {
  const whyso = audited(scratch);
  whyso("study new project pilot --ask fit --subjects product --items 5 --ratings 1");
  whyso("study set project pilot --code C1PHONE");
  const server = spawn(PROGRAM, ["study", "serve", "project", "--port", "0"], { cwd: scratch });
  const context = await browser.newContext({ viewport: { width: 360, height: 680 } });
  try {
    const [link] = (await once(createInterface(server.stdout), "line")) as [string];
    const page = await context.newPage();
    const received: Promise<string>[] = [];
    const faults: string[] = [];
    page.on("response", (reply) => received.push(reply.text().catch(() => "")));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    const stored = (): number => whyso("study export project pilot answers").split("\n").length - 1;

    await page.goto(`${link}?PROLIFIC_PID=abc123&STUDY_ID=s1&SESSION_ID=x1`);
    await button(page, "I do not agree").press("Enter");
    await expect(page.getByText("return your submission")).toBeVisible();
    expect(whyso("study export project pilot raters")).toBe("");
    await page.reload();
    await expect(button(page, "I agree, begin")).toBeVisible();
    await inspect(page, "consent");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");

    await question(page, 1);
    await page.keyboard.press("1");
    await expect(page.getByText("Not quite")).toBeVisible();
    await inspect(page, "practice");
    await page.keyboard.press("Enter");
    await question(page, 2);
    await expect(page.locator(".texts p")).toHaveText(`Because ${MARKUP}`);
    await expect(page.locator(".context p")).toContainText(MARKUP);
    await expect(page.locator("main :is(img, b)")).toHaveCount(0);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(360);
    await page.keyboard.press("2");
    await question(page, 3);
    await page.reload();
    await question(page, 3);
    await page.keyboard.press("u");
    await question(page, 2);
    expect(stored()).toBe(1);

    await context.setOffline(true);
    await page.keyboard.press("0");
    await expect(page.getByRole("status")).toContainText("Your answer is not stored yet");
    await page.keyboard.press("1");
    await question(page, 2);
    await inspect(page, "offline");
    expect(stored()).toBe(1);
    await context.setOffline(false);
    await question(page, 3);

    await context.setOffline(true);
    await button(page, "Stop taking part").click();
    await button(page, "Stop and delete").click();
    await expect(page.getByRole("status")).toContainText("Your answers are not deleted yet");
    await inspect(page, "withdrawing");
    await button(page, "Go on with the study").click();
    await context.setOffline(false);
    await expect(page.getByRole("status")).toBeEmpty();
    expect(stored()).toBe(2);
    await answerAll(page, 3, 8);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await expect(page.getByText("C1PHONE")).toBeVisible();
    const back = page.getByRole("link", { name: "Return to Prolific" });
    await expect(back).toHaveAttribute("href", "https://app.prolific.com/submissions/complete?cc=C1PHONE");
    await inspect(page, "finished");

    const rows = whyso("study export project pilot answers").trim().split("\n");
    const counted = rows.map((line) => JSON.parse(line)).filter((row) => row.counted);
    expect(counted.map((row) => row.answer)).toEqual(["cannot_tell", "yes", "yes", "yes", "yes"]);
    expect((await Promise.all(received)).join()).not.toMatch(/"product"|OpenProject|fit-\d/);
    expect([faults, await page.title()]).toEqual([[], "Rate some short texts"]);
  } finally {
    await context.close();
    if (server.kill()) await once(server, "exit");
  }
});

test("an organiser makes a study, runs it as a kiosk, and calibrates the judge on it", async ({ page, scratch }) => {
  const whyso = audited(scratch);
  await page.evaluate(`location.hash = "#/studies?project=${encodeURIComponent(join(scratch, "project"))}"`);
  await expect(page.getByText("No studies yet")).toBeVisible();
  await inspect(page, "no-studies");
  await page.getByRole("link", { name: "New study" }).click();
  await page.getByRole("checkbox", { name: "Does this sentence fit" }).check();
  await page.getByRole("checkbox", { name: "Which sentence explains" }).uncheck();
  await page.getByRole("checkbox", { name: "product" }).uncheck();
  await enter(page, "Items a question", "4");
  await expect(region(page, "Size")).toContainText("3 raters will rate 4 items");
  await inspect(page, "new-study");
  await button(page, "Preview as a rater").click();
  await button(page, "I agree, begin").click();
  await question(page, 1);
  await inspect(page, "preview");
  await page.keyboard.press("Escape");
  await button(page, "Make the study").click();
  await expect(page.getByText("Nobody has joined yet")).toBeVisible();

  await button(page, "Kiosk").click();
  await page.getByLabel("PIN").fill("1234");
  await button(page, "Start").click();
  await button(page, "I agree, begin").click();
  await question(page, 1);
  await page.reload();
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await answerAll(page, 1, 7);
  await button(page, "Finish").click();
  await button(page, "Next participant").click();
  await button(page, "I agree, begin").click();
  await question(page, 1);
  await page.keyboard.press("1");
  await button(page, "Continue").click();
  await button(page, "I am someone else").click();
  const left = page.getByRole("button", { name: "1 of 7 answered" });
  await expect(left).toBeVisible();
  expect(whyso("study show project")).toContain("1 of 3 slots filled, 0 in use");
  await inspect(page, "someone-else");
  await left.click();
  await question(page, 2);
  expect(whyso("study show project")).toContain("1 in use");
  await button(page, "I am someone else").click();
  await expect(button(page, "I agree, begin")).toBeVisible();
  await button(page, "Leave the kiosk").click();
  await inspect(page, "kiosk");
  for (const pin of ["1111", "1234"]) {
    await page.getByLabel("PIN").pressSequentially(pin);
    await button(page, "Leave").click();
  }

  await expect(region(page, "Progress")).toContainText("1 of 3 raters have finished");
  const raters = page.getByRole("table", { name: "Raters" }).locator("tbody tr");
  await expect(raters).toHaveText([/Abandoned\s+1 of 7/, /Finished\s+7 of 7\s*2 of 2/]);
  await expect(page.getByText("4 ratings by 1 rater")).toBeVisible();
  await inspect(page, "study");
  await raters.first().getByRole("button", { name: "Delete" }).click();
  await button(page, "Delete for good").click();
  await expect(raters).toHaveCount(1);
  await button(page, "Calibrate the judge").click();
  await button(page.getByRole("dialog"), "Calibrate").click();
  await expect(page.getByText(/study-1-match-\w+\.jsonl/).first()).toBeVisible(LONG);
});

test("the sample's study is called simulated, and corrects the judge's figures", async ({ page }) => {
  await openSample(page);
  await expect(region(page, "Corrected by the study simulated-raters: fit")).toContainText("18 simulated raters");
  await go(page, "Studies");
  await page.getByRole("link", { name: "simulated-raters" }).click();
  await expect(page.getByText("No person took part").first()).toBeVisible();
  await expect(page.getByText("Not counted: failed attention checks")).toHaveCount(1);
  await expect(button(page, "Kiosk")).toHaveCount(0);
  await inspect(page, "sample-study");
  await page.getByRole("row", { name: "planted-wrong-genre" }).first().getByRole("link").first().click();
  await expect(page.getByRole("combobox", { name: "Writer" })).toHaveValue("planted-wrong-genre");
});
