import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { button, caseRows, details, enter, finished, go, inspect, openSample, test } from "./workbench";

test("the sample's verdicts lead through the confusion matrix to a conversation", async ({ page }) => {
  await openSample(page);
  await page.getByRole("combobox", { name: "Check" }).selectOption({ label: "Dialogue" });
  await expect(
    page.getByText(/^simulated-assistant recommends (at least )?[\d.]+ turns sooner than people do/),
  ).toBeVisible();
  await page.setViewportSize({ width: 1360, height: 7000 });
  await inspect(page, "findings");
  await page.setViewportSize({ width: 1360, height: 860 });

  const cell = page
    .getByRole("link", { name: /^Where the person chose “Similarity”, it chose “Encouragement”/ })
    .first();
  const turns = Number(/: (\d+) of/.exec((await cell.getAttribute("aria-label")) ?? "")?.[1]);
  await cell.click();
  await expect(caseRows(page)).toHaveCount(turns);
  await caseRows(page).first().getByRole("link").click();
  const tags = page.locator('li[aria-current="true"]').getByRole("combobox", { name: "Tag" }).locator(":checked");
  await expect(tags).toHaveText(["Similarity", "Encouragement"]);
  await expect(page.getByText("Model-written", { exact: true })).toBeVisible();
  await inspect(page, "conversation");
});

test("chat logs are audited with no plan file, and a corrected tag waits for the next run", async ({
  page,
  scratch,
}) => {
  const turns = [
    ["Hello.", "no_strategy"],
    ["Which kind do you like?", "opinion_inquiry"],
    ['Watch "Heat".', "encouragement"],
  ];
  const chats = Array.from({ length: 10 }, (_, id) => {
    const messages = turns.flatMap(([content, strategy]) => [
      { role: "user", content: `<b>Seeker</b> ${id}` },
      { role: "assistant", content, strategy },
    ]);
    return JSON.stringify({ id, messages });
  });
  const [dialogues, replies] = [join(scratch, "chats.jsonl"), join(scratch, "replies.csv")];
  writeFileSync(dialogues, chats.join("\n"));
  writeFileSync(replies, `dialogue,turn,text\n${chats.map((_, id) => `${id},2,Watch it.\n`).join("")}`);

  await button(page, "Start from my files").click();
  await page.getByText("A chat assistant", { exact: true }).click();
  await enter(page, "Dialogues file", dialogues);
  await expect(page.getByRole("table", { name: "Dialogues file: the first rows" })).toContainText("opinion_inquiry");
  await button(page, "Add a file of replies").click();
  await button(page, "Add").click();
  await enter(page, "Replies file", replies);
  await enter(page, "Keep it in", scratch);
  await page.setViewportSize({ width: 1360, height: 1900 });
  await inspect(page, "form");
  await page.setViewportSize({ width: 1360, height: 860 });
  await button(page, "Create and run").click();
  await finished(page);
  await details(page);
  const alignment = (percent: number) => page.getByText(`logged chooses the person's strategy in ${percent}% of turns`);
  await expect(alignment(0)).toBeVisible();

  await go(page, "Cases");
  await caseRows(page).first().getByRole("link").click();
  await expect(page.getByText("<b>Seeker</b> 0").first()).toBeVisible();
  await expect(page.getByRole("listitem", { name: "Turn 3" })).toContainText("The file has no reply for this turn");
  const second = page.getByRole("listitem", { name: "Turn 2" });
  await second.getByRole("group", { name: "logged" }).getByRole("combobox").selectOption("opinion_inquiry");
  await expect(second).toContainText("Not run yet");
  await inspect(page, "corrected");
  await page.reload();
  await expect(second).toContainText("Another strategy");
  await button(page, "Run again").click();
  await expect(second).toContainText("Same strategy");
  await expect(second).toContainText("Corrected");
  await details(page);
  await expect(alignment(5)).toBeVisible();
});
