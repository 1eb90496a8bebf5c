import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import { expect, type Page } from "@playwright/test";

import {
  button,
  details,
  enter,
  finished,
  go,
  inspect,
  openFirstCase,
  region,
  startFrom,
  test,
  writeFilms,
} from "./workbench";

let ollama: Server;
let prompts: string[];
let last: { model: string; messages: { content: string }[] };

/** A stand-in for Ollama. It narrates by the first key film's genre, in markup, and as a judge passes everything. */
test.beforeEach(async () => {
  prompts = [];
  ollama = createServer((request, reply) => {
    if (request.url === "/") return void reply.end("Ollama is running");
    if (request.url === "/api/tags") return void reply.end(JSON.stringify({ models: [{ name: "tiny:1b" }] }));
    if (request.url === "/api/show") return void reply.end("{}");
    void text(request).then((body) => {
      last = JSON.parse(body) as typeof last;
      const prompt = last.messages.at(-1)?.content ?? "";
      prompts.push(prompt);
      const genre = /Key films:[^]*?(Comedy|Horror|Drama)/.exec(prompt)?.[1];
      const content = genre ? `Because you watched ${genre.toLowerCase()} films` : "3";
      const message = { role: "assistant", content: last.model === "tiny:1b" ? content : "" };
      reply.end(JSON.stringify({ model: "tiny:1b", note: "<b>bold</b>", message, done: true, done_reason: "stop" }));
    });
  }).listen(0, "127.0.0.1");
  await once(ollama, "listening");
});

test.afterEach(() => {
  ollama.close().closeAllConnections();
});

async function create(page: Page, scratch: string): Promise<void> {
  await startFrom(page, writeFilms(scratch));
  await enter(page, "Name", `audit-${Date.now()}`);
  await button(page, "Create and run").click();
  await finished(page);
  await go(page, "Writers");
}

test("a language model, from finding Ollama to its calls and a rewritten explanation", async ({ page, scratch }) => {
  await create(page, scratch);
  const host = `127.0.0.1:${(ollama.address() as AddressInfo).port}`;
  await enter(page, "Ollama’s address", `http://${host}`);
  await button(page, "Find Ollama").click();
  await button(page, "tiny:1b").click();
  await button(page, "Add").click();
  await button(page, "Test the connection").click();
  await expect(region(page, "local")).toContainText("tiny:1b answered in");

  await page.getByText("Prompts", { exact: true }).click();
  await page.getByRole("textbox", { name: "The prompt’s text" }).fill("Be brief. Key films: {couses}");
  await button(page, "Use this text").click();
  await expect(region(page, "local")).toContainText("couses");
  await page.getByRole("textbox", { name: "The prompt’s text" }).fill("Be brief. Key films: {causes}");
  await button(page, "Use this text").click();
  await expect(button(page, "Use the built-in text")).toBeVisible();
  await inspect(page, "narrators");

  await go(page, "Plan");
  await page.getByRole("checkbox", { name: "accent", exact: true }).first().uncheck();
  await page.getByText("Judge, limits and fidelity curves").click();
  await page.getByRole("checkbox", { name: "Also local" }).check();
  prompts = [];
  await button(page, "Save and run").click();
  await expect(page.getByRole("table", { name: "Servers" })).toContainText(host);
  expect(prompts).toEqual([]);
  await enter(page, "Most calls", "5");
  await inspect(page, "cost");
  await button(page, "Run").click();
  await expect(region(page, "Audit")).toContainText("cap on calls");
  expect(prompts).toHaveLength(5);
  await button(page, "Resume").click();
  await enter(page, "Most calls", "");
  await button(page, "Run").click();
  await finished(page);

  await details(page);
  await expect(region(page, "Where judges disagree")).toContainText("local");
  await go(page, "Cases");
  await openFirstCase(page);
  await page.getByRole("combobox", { name: "Writer" }).selectOption("local");
  await page.getByRole("button", { name: "Writer: 1 call" }).first().click();
  await expect(page.getByRole("dialog")).toContainText("Be brief. Key films:");
  await expect(page.getByRole("dialog")).toContainText("<b>bold</b>");
  await inspect(page, "call");
  await button(page, "Close").click();

  await button(page, "Remove the marked").click();
  await button(page, "Rewrite the explanation").click();
  await expect(region(page, "Rank as films leave")).toContainText(/local explains Film.*Because you watched/s);
  await inspect(page, "rewritten");
  const sentences = page.getByRole("table", { name: "The writers, side by side" });
  await expect(sentences).toContainText("Only local says it fits");
  await sentences.scrollIntoViewIfNeeded();
  await inspect(page, "sentences");
});

test("a model's further fields are sent, and one that answers with nothing fails its test", async ({
  page,
  scratch,
}) => {
  await create(page, scratch);
  await enter(page, "Ollama’s address", `http://127.0.0.1:${(ollama.address() as AddressInfo).port}`);
  await button(page, "Find Ollama").click();
  await button(page, "tiny:1b").click();
  await button(page, "Add").click();
  await page.getByText("Key", { exact: true }).click();
  await page.getByText("Writing, judging and pace").click();
  await enter(page, "Key’s header", "api-key");
  await enter(page, "Reasoning effort", "low");
  await enter(page, "Further fields", "top_k = 3");
  await expect(region(page, "local")).toContainText("This is no JSON object");
  await enter(page, "Further fields", '{"options": {"top_k": 3}}');
  await button(page, "Test the connection").click();
  await expect(region(page, "local")).toContainText("It can judge by grade only.");
  expect(last).toMatchObject({ think: "low", options: { top_k: 3 } });

  await enter(page, "Model", "mute:1b");
  await button(page, "Test the connection").click();
  await expect(region(page, "local")).toContainText(
    "mute:1b gave no answer to a simple question: the reply was empty.",
  );
  await page.getByLabel("Further fields").scrollIntoViewIfNeeded();
  await inspect(page, "further-fields");
});

test("a log with no model is audited, and makes no causal claim", async ({ page, scratch }) => {
  await create(page, scratch);
  const genres = ["comedies", "horror films", "dramas"];
  const rows = Array.from(
    { length: 40 },
    (_, user) => `${user + 1},30,Because you watched ${genres[user % 3]},2030-01-02\n`,
  );
  writeFileSync(join(scratch, "shown.csv"), `user,item,text,shown_at\n${rows.join("")}`);
  await button(page, "Add a log").click();
  await button(page, "Add").click();
  await enter(page, "Explanations file", join(scratch, "shown.csv"));
  await page.getByRole("checkbox", { name: "I don’t have the product’s model" }).check();
  await inspect(page, "log");
  await button(page, "Save and run").click();
  await finished(page);

  await details(page);
  await expect(region(page, "Logged explanations")).toContainText("no causal claim");
  await expect(region(page, "Logged explanations")).toContainText("Beats chance");
  await inspect(page, "logged-findings");
  await go(page, "Cases");
  await openFirstCase(page);
  await expect(page.getByRole("table", { name: "What was shown" })).toContainText("That is no causal claim");
  await expect(page.getByText("2030-01-02 00:00 UTC, on the history as it stood then")).toBeVisible();
  await inspect(page, "logged-case");
});
