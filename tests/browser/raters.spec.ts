// What a study asks, and what follows when its raters come and go.

import { expect } from "@playwright/test";

import { Desk, FILMS, LOANS } from "./projects";
import { button, enter, finished, go, region, test } from "./workbench";

interface Item {
  item: string;
  context: string;
  text_a: string;
}

test("a study asks what is worth asking, and follows its raters", async ({ page, scratch }) => {
  const desk = new Desk(scratch);
  const faithfulness = '[faithfulness]\nnarrators = ["rules", "planted-wrong-genre"]\n';
  await desk.audit(`${FILMS}users = 12\n${faithfulness}[stability]\n${LOANS}simulated = true\npeople = 20\n`);
  const ask = (name: string) => page.getByRole("group", { name: "Ask" }).getByRole("checkbox", { name });

  await test.step("the About boxes are those of the question that is asked", async () => {
    await desk.open(page, "study");
    const about = page.getByRole("group", { name: /^About/ });
    await expect(about.getByRole("checkbox")).toHaveCount(2);
    await ask("same reason").check();
    await expect(about).toHaveAccessibleName("About, for “Which sentence explains the recommendation better?”");
    await enter(page, "Items a question", "9999");
    await ask("Which sentence explains").uncheck();
    await expect(region(page, "Size")).toContainText("9999");
    await expect(about).toHaveCount(0);
  });

  await test.step("no rater is asked whether a text gives the same reason as itself", async () => {
    await desk.run("study new p same --ask same_reason --ratings 1");
    const items = await desk.rows<Item>("study export p same items");
    expect(items.length).toBeGreaterThan(10);
    expect(items.filter(({ context, text_a }) => context.endsWith(`: ${text_a}`))).toEqual([]);
    expect(items[0]?.context).toMatch(/^First sentence: Because/);
  });

  await desk.run("study new p effort --ask harder --items 30 --per-rater 1 --attention-checks 0");
  const items = await desk.rows<Item>("study export p effort items");
  const answers = ["ann", "bo"].flatMap((rater) => items.map(({ item }, at) => `${rater},${item},${"ab"[at % 2]}\n`));
  desk.write("answers.csv", `rater,item,answer\n${answers.join("")}`);
  await desk.run("study import p effort answers.csv");
  await desk.run("study exclude p effort bo");

  await test.step("deleting a rater who does not count leaves the plan whole, and the count fresh", async () => {
    await desk.open(page, "study", { name: "effort" });
    await button(page, "Put in the plan").click();
    await expect(region(page, "Unsaved changes")).toBeVisible();
    await page.goBack();
    await expect(page.getByText("leaving out 1 more")).toBeVisible();
    await page.getByRole("row", { name: "Not counted" }).getByRole("button", { name: "Delete" }).click();
    await button(page, "Delete for good").click();
    await expect(page.getByText("30 ratings by 1 rater who finished.")).toBeVisible();
    await go(page, "Plan");
    await button(page, "Save and run").click();
    await finished(page);
  });

  await test.step("people who rate simulated cases are not called simulated", async () => {
    expect(await desk.run("export p findings")).toContain("additive");
    await desk.open(page, "findings", { check: "recourse" });
    await expect(page.getByRole("main")).toContainText("fitted to 30 imported comparisons.");
  });

  await test.step("the kiosk's last screen clears for the next person", async () => {
    await page.clock.install();
    await desk.run("study new p one --ask readability --items 1 --ratings 2 --attention-checks 0");
    await desk.open(page, "study", { name: "one" });
    await button(page, "Kiosk").click();
    await page.getByLabel("PIN").fill("1234");
    await button(page, "Start").click();
    await button(page, "I agree, begin").click();
    await button(page, "Yes").click();
    await button(page, "Continue").click();
    await expect(page.getByRole("heading", { name: /^Question 2 of/ })).toBeVisible();
    await button(page, "Yes").click();
    await button(page, "Finish").click();
    await expect(page.getByText("Your completion code")).toBeVisible();
    await page.clock.fastForward("01:00");
    await expect(button(page, "I agree, begin")).toBeVisible();
  });
});
