// What the window says of a project that is paused, partly run, locked, or graded from a log.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { expect } from "@playwright/test";

import { Desk, FILMS } from "./projects";
import { button, enter, go, LONG, region, test } from "./workbench";

const PAUSED = 4;

test("a pause outlives a reload, a report a pause, and a logged sentence the lack of a set", async ({
  page,
  scratch,
}) => {
  const judge = createServer((request, reply) => {
    const choices = [{ message: { role: "assistant", content: "3" }, finish_reason: "stop" }];
    request.resume().on("end", () => reply.end(JSON.stringify({ model: "judge", choices })));
  }).listen(0, "127.0.0.1");
  await once(judge, "listening");
  const desk = new Desk(scratch);
  const films = `${FILMS}users = ["1", "2"]\n`;
  desk.write("shown.csv", "user,item,text\n1,30,Because you watched comedies\n2,1,Because you watched dramas\n");
  const judged = `${films}[llm.local]
url = "http://127.0.0.1:${(judge.address() as AddressInfo).port}"
model = "judge"
api = "openai"
[narrator.product]
explanations = "shown.csv"
[faithfulness]
narrators = ["product", "rules"]
judge = "local"
methods = ["smallest"]
top_k = 12
max_removals = 1
`;
  const cap = "[limits]\ncalls = 1\n";

  try {
    await desk.audit(`${films}[stability]\n`);
    await desk.audit(judged + cap, PAUSED);
    await desk.open(page, "plan");
    await expect(region(page, "Audit")).toContainText("stopped before its first case");
    await expect(button(page, "Resume")).toBeVisible();

    await desk.audit(`${judged}[stability]\n${cap}`, PAUSED);
    await desk.open(page, "report");
    await expect(button(page, "Verify")).toBeVisible();
    await expect(page.getByText("No report yet")).toHaveCount(0);
    await expect(page.getByRole("alert")).toHaveCount(0);

    await desk.audit(judged);
  } finally {
    judge.close().closeAllConnections();
  }
  // No single removal pushes the film out of so wide a top.
  await desk.open(page, "case", { check: "faithfulness", case: "2" });
  await expect(page.locator("blockquote")).toContainText("Because you watched");
  await expect(page.getByText("Not graded against the causes")).toBeVisible();
  await expect(page.getByRole("table", { name: "The writers, side by side" })).toContainText("Because you watched");
  await page
    .getByRole("button", { name: /^Judge: \d+ calls/ })
    .first()
    .click();
  await expect(page.getByRole("dialog")).toContainText("Description: dramas");
});

test("a limit in percent is corrected in percent, and an amendment ends the refusal", async ({ page, scratch }) => {
  const [desk, dialog] = [new Desk(scratch), page.getByRole("dialog")];
  desk.write("plan.toml", `${FILMS}users = 5\n[faithfulness]\n`);
  await desk.run("lock plan.toml --project p");
  await desk.open(page, "plan");
  await button(page, "Add a threshold…").click();
  await dialog.getByRole("combobox", { name: "Measure" }).selectOption("Set found");
  await enter(page, "Limit (%)", "150");
  await enter(page, "Widest gap between groups (points)", "150");
  await expect(dialog.getByText("Enter a number from 0 to 100.")).toHaveCount(2);
  await expect(button(dialog, "Add it")).toBeDisabled();
  await enter(page, "Limit (%)", "50");
  await enter(page, "Widest gap between groups (points)", "");
  await button(dialog, "Add it").click();

  await button(page, "Save and run").click();
  await expect(region(page, "Audit")).toContainText("is locked", LONG);
  await button(page, "Amend…").click();
  await enter(page, "Reason", "The criterion was forgotten");
  await button(dialog, "Record the amendment").click();
  await expect(region(page, "Locked")).toContainText("Amendment 1");
  await expect(region(page, "Audit")).toHaveCount(0);
  await go(page, "Report");
  await expect(page.getByText("No report yet")).toBeVisible();
});
