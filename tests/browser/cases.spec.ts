// What is done on single cases: finding them by id, pinning, reviewing and editing them.

import { expect } from "@playwright/test";

import { CHATS, Desk, FILMS, LOANS } from "./projects";
import { button, caseRows, enter, finished, go, region, test } from "./workbench";

test("cases are found, pinned and edited as they are shown, and keep their reviews", async ({ page, scratch }) => {
  const desk = new Desk(scratch);
  const narrators = 'narrators = ["rules", "planted-wrong-genre"]\n';
  await desk.audit(`${FILMS}users = 12\n[faithfulness]\n${narrators}[stability]\n${LOANS}${CHATS}`);
  const [dialog, title] = [page.getByRole("dialog"), page.getByRole("heading", { level: 1 })];
  const proposed = dialog.getByRole("combobox", { name: "As an example of" }).locator(":checked");

  async function beginPin(): Promise<void> {
    await page.getByRole("button", { name: /^Review/ }).click();
    await dialog.getByRole("radio", { name: "Pin" }).check();
  }

  async function find(id: string, check: string): Promise<void> {
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox", { name: "Search screens" }).fill(id);
    await expect(page.getByRole("listbox").getByRole("option").first()).toContainText(check);
    await page.keyboard.press("Enter");
  }

  await test.step("a pin proposes the narrator on the screen, and the measure of the list", async () => {
    await desk.open(page, "cases", { check: "faithfulness", filter: "informativeness:~" });
    await caseRows(page).first().getByRole("link").click();
    await page.getByRole("combobox", { name: "Writer" }).selectOption("planted-wrong-genre");
    await beginPin();
    await expect(proposed).toHaveText("Informativeness of smallest · planted-wrong-genre");
    await page.keyboard.press("Escape");
    await page.evaluate(`location.hash = location.hash.replace(/&filter=[^&]*/, "")`);
    await beginPin();
    await expect(proposed).toHaveText("Correctness of smallest · planted-wrong-genre");
    await page.keyboard.press("Escape");
  });

  await test.step("an emptied history leaves nothing first", async () => {
    for (const box of await region(page, "History").getByRole("checkbox").all()) await box.uncheck();
    const picks = region(page, "Top picks now").getByRole("status");
    await expect(picks).toContainText(/Nothing is left of the history\. Film .* ties with \d+ others/);
  });

  await test.step("a pin of stability keeps the noise that is shown", async () => {
    await desk.open(page, "cases", { check: "stability" });
    await caseRows(page).first().getByRole("link").click();
    await page.getByRole("button", { name: /^Noise, level 3/ }).click();
    await beginPin();
    await expect(proposed).toContainText("rules · noise, level 3");
    await enter(page, "Your name", "Ana");
    await button(dialog, "Pin the case").click();
    await expect(button(page, "Review (1)")).toBeVisible();
    await desk.open(page, "reviews", { check: "stability" });
    await expect(region(page, "Pinned examples")).toContainText("rules · noise, level 3");
  });

  await test.step("the palette finds another check's id, and a what-if takes typed values", async () => {
    await find("l100", "Recourse");
    await expect(title).toContainText("L100");
    const whatIf = region(page, "What if");
    const pay = whatIf.getByRole("textbox", { name: "Pay" });
    await pay.fill("28,345");
    await expect(whatIf).toContainText("Accepted");
    await expect(whatIf.getByRole("slider", { name: "Pay" })).toHaveValue("28");
    await pay.fill("123");
    await expect(whatIf).toContainText("Refused");
    await pay.fill("lots");
    await expect(whatIf).toContainText("Enter a whole number");
    await pay.fill("99999");
    await expect(whatIf).toContainText("only from 0 to 30,000");
    await button(page, "Put all back").click();
    await expect(pay).toHaveValue("0");
  });

  await test.step("a corrected tag leaves the dialogue's reviews in sight", async () => {
    await find("chat3:2", "Dialogue");
    await expect(title).toHaveText("Dialogue chat3, turn 2");
    await button(page, "Review").click();
    await enter(page, "Reason", "It recommends too soon");
    await button(dialog, "Flag the case").click();
    await expect(button(page, "Review (1)")).toBeVisible();
    const turn = page.getByRole("listitem", { name: "Turn 2" });
    await turn.getByRole("group", { name: "logged" }).getByRole("combobox").selectOption("opinion_inquiry");
    await button(page, "Run again").click();
    await finished(page);
    await expect(turn).toContainText("Corrected");
    await button(page, "Review (1)").click();
    await expect(dialog).toContainText(/It was made on run 1\.\s*It recommends too soon/);
    await page.keyboard.press("Escape");
    await go(page, "Cases");
    await expect(caseRows(page).getByRole("img", { name: "Flagged" })).toHaveCount(1);

    // In another file, the same id is another case.
    desk.write("replies.csv", "dialogue,turn,text\nchat3,2,Which kind?\n");
    await desk.audit(CHATS);
    await desk.open(page, "cases", { check: "dialogue" });
    await expect(caseRows(page).first()).toBeVisible();
    await expect(caseRows(page).getByRole("img", { name: "Flagged" })).toHaveCount(0);
  });
});
