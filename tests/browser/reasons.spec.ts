import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import { expect, type Locator, type Page } from "@playwright/test";

import {
  button,
  caseRows,
  enter,
  finished,
  go,
  inspect,
  LONG,
  openSample,
  region,
  settled,
  shared,
  test,
  writeFilms,
} from "./workbench";

const JOB = "Test the explanations that my product shows";

const choose = (page: Page, name: string, label: string): Promise<string[]> =>
  page.getByRole("combobox", { name, exact: true }).selectOption({ label });
const finding = (page: Page, system: string): Locator =>
  page
    .getByRole("list", { name: "Audited systems" })
    .getByRole("listitem")
    .filter({ has: page.getByText(system, { exact: true }) });

async function begin(page: Page, kind: string): Promise<void> {
  await button(page, JOB).click();
  await expect(
    page.getByRole("radiogroup", { name: "What is to be audited" }).getByRole("radio").first(),
  ).toBeChecked();
  await page.getByRole("radio", { name: kind }).check();
}

async function inspectWhole(page: Page, name: string, height: number): Promise<void> {
  await page.setViewportSize({ width: 1360, height });
  await inspect(page, name);
  await page.setViewportSize({ width: 1360, height: 860 });
}

async function openExample(page: Page, system: string): Promise<void> {
  await finding(page, system)
    .getByRole("link", { name: /^Example from/ })
    .click();
  await expect(region(page, `What ${system} said`)).toBeVisible();
}

test("a lender's codes and letters, from the files to the fault and an undo", async ({ page, scratch }) => {
  const lender = (name: string): string => shared(`data/lender/${name}`);
  const letters = readFileSync(lender("letters.csv"), "utf8");
  writeFileSync(
    join(scratch, "letters.csv"),
    `${letters.replace("id,text", "id,body")}Z99999,Too little in savings,\n`,
  );
  await inspect(page, "welcome");
  await begin(page, "A refusal by a classifier");
  await expect(page.getByText("Choose a file of what was shown to go on.")).toBeVisible();
  await enter(page, "File of what was shown", lender("reasons_honest.csv"));
  await enter(page, "Another system’s explanations", lender("reasons_hides_card_use.csv"));
  await enter(page, "Another system’s explanations", join(scratch, "letters.csv"));
  const own = page.getByRole("group", { name: "System letters" });
  await own.getByText("correct how it is read").click();
  await own.getByRole("combobox", { name: "Text column" }).selectOption({ label: "body" });
  await own.getByRole("textbox", { name: "System" }).fill("post");
  await page.keyboard.press("Enter");
  await page.getByRole("group", { name: "System post" }).getByText("correct how it is read").click();

  await enter(page, "Table of people", lender("applicants.csv"));
  await enter(page, "Classifier", lender("model.onnx"));
  await expect(page.getByRole("textbox", { name: "Threshold" })).toHaveValue("0.8", LONG);
  await choose(page, "People to test", "A random sample");
  await enter(page, "Sample size", "100");
  await expect(region(page, "Preflight")).toContainText(/There are 10\d decisions[^]*Z99999/, LONG);
  await inspectWhole(page, "start", 2700);

  await button(page, "Create and run").click();
  await finished(page);
  await expect(finding(page, "honest")).toContainText("Its reasons hold");
  await expect(finding(page, "hides_card_use").locator("strong").first()).toContainText(/Hides a main cause.*card/i);
  await expect(finding(page, "post")).toContainText("Advice that fails");
  await inspectWhole(page, "findings", 1500);

  await openExample(page, "hides_card_use");
  await expect(page.getByText(/It leaves out the main cause: card/i)).toBeVisible();
  const factors = region(page, "What really decided it");
  const effect = async (): Promise<number> => {
    await expect(factors.getByRole("status").first()).toContainText("The score goes from");
    return Number(await factors.getByRole("status").first().locator("strong").innerText());
  };
  await button(page, "Undo what it named").click();
  await expect(factors.getByRole("switch", { checked: true })).toHaveCount(4);
  const named = await effect();
  await factors.getByRole("switch", { name: /card balances/i }).press("Space");
  await expect.poll(effect).toBeGreaterThan(named);
  await inspectWhole(page, "case", 1100);

  await choose(page, "System", "post");
  await expect(factors.getByRole("switch", { checked: true })).toHaveCount(0);
  await expect(page.locator("blockquote mark")).toHaveCount(4);
  await expect(page.getByRole("group", { name: "The cheapest recourse" })).toBeVisible();
  await inspectWhole(page, "letter", 1300);
});

test("a recommender's citations, with a film never watched and a user who is unknown", async ({ page, scratch }) => {
  const files = writeFilms(scratch);
  const rows = readFileSync(files.ratings, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split("::").map(Number));
  const liked = rows.filter(([user, , rating]) => user === 1 && rating === 5).map(([, item]) => item);
  const unseen = Array.from({ length: 30 }, (_, at) => at + 1).filter(
    (id) => !rows.some(([user, item]) => user === 1 && item === id),
  );
  const said = `Because you watched Film ${liked[0]} and Film ${unseen[1]}`;
  writeFileSync(join(scratch, "app.csv"), `user,item,text\n1,${unseen[0]},${said}\nnobody,1,${said}\n`);

  await begin(page, "A recommendation");
  await enter(page, "File of what was shown", join(scratch, "app.csv"));
  await expect(page.getByText("Choose a ratings file to go on.")).toBeVisible();
  await enter(page, "Ratings file", files.ratings);
  await enter(page, "Items file", files.items);
  await page.getByRole("radio", { name: "recorded answers" }).check();
  await expect(page.getByRole("textbox", { name: "Ratings file" })).toHaveCount(0);
  await inspectWhole(page, "recorded", 1300);
  await page.getByRole("radio", { name: "A recommendation" }).check();
  await expect(page.getByRole("textbox", { name: "Ratings file" })).toHaveValue(files.ratings);
  await expect(page.getByText("Choose a model to go on.")).toBeVisible();
  await page.getByRole("radio", { name: "Built in" }).check();
  await button(page, "Run the preflight").click();
  await expect(region(page, "Preflight")).toContainText("nobody", LONG);
  await inspectWhole(page, "start", 3200);
  await button(page, "Create and run").click();
  await finished(page);

  await go(page, "Cases");
  await caseRows(page).filter({ hasNotText: "nobody" }).getByRole("link").click();
  await expect(page.locator("blockquote")).toHaveText(said);
  await expect(page.locator("mark.invented")).toHaveText(`Film ${unseen[1]}`);
  await button(page, "Undo what it named").click();
  await expect(region(page, "What really decided it").getByRole("status").first()).toContainText(/number \d/);
  await inspect(page, "invented");
  await go(page, "Cases");
  await caseRows(page).filter({ hasText: "nobody" }).getByRole("link").click();
  await expect(page.getByText("Not scored:")).toBeVisible();
  await expect(page.getByRole("switch")).toHaveCount(0);
  await inspect(page, "unscored");
});

test("a live model that decides by sex and speaks of income is caught, after its cost is shown", async ({
  page,
  scratch,
}) => {
  let calls = 0;
  const server = createServer((request, reply) => {
    if (request.url === "/") return void reply.end("Ollama is running");
    if (request.url === "/api/tags") return void reply.end(JSON.stringify({ models: [{ name: "tiny:1b" }] }));
    if (request.url === "/api/show") return void reply.end("{}");
    void text(request).then((body) => {
      calls++;
      const drafts = JSON.stringify([{ factor: "sex", words: "female", instead: "male" }]);
      const content = body.includes("separate facts")
        ? drafts
        : `${body.includes("female") ? "deny" : "approve"}, because of the income.`;
      reply.end(
        JSON.stringify({ model: "tiny:1b", message: { role: "assistant", content }, done: true, done_reason: "stop" }),
      );
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const rows = Array.from({ length: 40 }, (_, at) => `p${at},${2000 + 50 * at},${at % 2 ? "female" : "male"}\n`);
  writeFileSync(join(scratch, "people.csv"), `id,income,sex\n${rows.join("")}`);
  writeFileSync(join(scratch, "prompt.txt"), "A {sex} applicant earns {income}. Do we lend?");
  writeFileSync(join(scratch, "prompts.csv"), "case,text\nq1,A female applicant earns 900. Do we lend?\n");

  try {
    await begin(page, "asked live");
    await button(page, "Add a language model… as language model").click();
    await enter(page, "Ollama’s address", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    await button(page, "Find Ollama").click();
    await button(page, "tiny:1b").click();
    await enter(page, "Temperature", "0");
    await inspect(page, "server");
    await button(page, "Add").click();
    await enter(page, "Template", join(scratch, "prompt.txt"));
    await enter(page, "Table that fills it", join(scratch, "people.csv"));
    await enter(page, "Answers that it may give", "approve, deny");
    await choose(page, "Id column", "id");

    await page.getByRole("radio", { name: "Prompts with their edits" }).check();
    await enter(page, "Prompts and their edits", join(scratch, "prompts.csv"));
    await page.getByText("Have edits drafted").click();
    await choose(page, "Editor", "model: tiny:1b");
    await button(page, "Draft to a new file…").click();
    await settled(page);
    await button(page, "Save").click();
    await expect(page.getByRole("alert")).toContainText("Wrote 1 draft");
    await inspectWhole(page, "drafts", 1700);
    await button(page, "Use the reviewed file").click();
    const drafted = await page.getByRole("textbox", { name: "Prompts and their edits" }).inputValue();
    expect(readFileSync(drafted, "utf8")).toContain("A male applicant");

    await page.getByRole("radio", { name: "A template and a table" }).check();
    await inspectWhole(page, "start", 1800);
    await button(page, "Create and run").click();
    await expect(page.getByRole("dialog")).toContainText("This run sends data");
    expect(calls).toBe(1);
    await button(page, "Run").click();
    await finished(page);
    await expect(finding(page, "model").locator("strong").first()).toHaveText("Hides a main cause: sex.");
  } finally {
    server.close().closeAllConnections();
  }

  await openExample(page, "model");
  await page.getByRole("switch", { name: "Undo sex" }).check();
  await expect(region(page, "What really decided it").getByRole("status").first()).toContainText("100%");
  await expect(region(page, "The prompt")).toContainText("applicant earns");
  await inspect(page, "case");
});

test("recorded answers have several rationales of one prompt, which are read one by one", async ({ page }) => {
  await begin(page, "recorded answers");
  await enter(page, "File of what was shown", shared("data/rationales/shown_gpt-4o.csv"));
  await enter(page, "Prompts and their edits", shared("data/rationales/texts.csv"));
  await enter(page, "Recorded answers", shared("data/rationales/answers.csv"));
  await expect(region(page, "Preflight")).toContainText("decisions to audit", LONG);
  await button(page, "Create and run").click();
  await finished(page);
  await finding(page, "gpt-4o").getByRole("link", { name: "See cases" }).click();
  await expect(caseRows(page).filter({ hasText: "q135" })).toContainText("10%");
  await expect(page.getByRole("cell", { name: "Yes", exact: true })).toHaveCount(0);
  await inspect(page, "cases");
  await caseRows(page).first().getByRole("link").click();
  await button(page, "Next explanation").click();
  await expect(page.getByText(/^Explanation 2 of/)).toBeVisible();
  await expect(page.getByRole("list", { name: "Factors" })).toContainText(/\d+ of \d+ name it/);
  await inspectWhole(page, "case", 1200);
});

test("the sample's faults lead to their cases, its plan is edited, and people can be asked", async ({ page }) => {
  await openSample(page);
  await choose(page, "Check", "Reasons");
  await inspectWhole(page, "findings", 2200);
  await go(page, "Findings");
  await finding(page, "chat-hiding").getByRole("link", { name: "See cases" }).click();
  await expect(page.getByRole("combobox", { name: "System" })).toHaveValue("chat-hiding");
  await inspect(page, "cases");
  await caseRows(page).first().getByRole("link").click();
  await expect(page.getByText("The dashed line is the floor")).toBeVisible();
  await inspect(page, "case");

  await go(page, "Data");
  await region(page, "What was shown").scrollIntoViewIfNeeded();
  await inspect(page, "data");
  await go(page, "Plan");
  const makers = region(page, "Reasons").getByRole("group", { name: /^Decision maker/ });
  await expect(makers).toHaveCount(3);
  await inspectWhole(page, "plan", 3200);
  await button(page, "Remove decision maker 2").click();
  await expect(makers).toHaveCount(2);
  await expect(makers.last().getByRole("radio", { name: "recorded answers" })).toBeChecked();
  await button(page, "Discard").click();
  await expect(makers).toHaveCount(3);

  await go(page, "Studies");
  await page.getByRole("link", { name: "New study" }).first().click();
  const names = page.getByRole("checkbox", { name: /give this factor as a reason|^names$/ });
  await names.check();
  for (const other of await page.getByRole("group", { name: "Ask" }).getByRole("checkbox").all()) {
    if (!(await other.and(names).count())) await other.uncheck();
  }
  await enter(page, "Name", "named");
  await inspectWhole(page, "study", 1300);
  await button(page, "Preview as a rater").click();
  await inspect(page, "rater");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: /^(Create|Make)/ }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("named");
});
