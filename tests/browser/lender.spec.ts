// The start form of a classifier: what it works out by itself, and what it forgets with a table.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect, type Page } from "@playwright/test";

import { writeLoans } from "./projects";
import { button, enter, finished, inspect, LONG, region, settled, shared, test } from "./workbench";

const JOB = "Test the explanations that my product shows";
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const chosen = (page: Page, name: string) => page.getByRole("combobox", { name }).locator(":checked");
const pressed = (page: Page, name: string) => page.getByRole("group", { name }).getByRole("button", { pressed: true });

test("a lender's three files reach the findings in under ten clicks, with only their folder's name typed", async ({
  page,
}) => {
  await page.evaluate(`window.clicks = 0; addEventListener("pointerdown", () => window.clicks++, true)`);
  await button(page, JOB).click();
  await button(page, "Choose the files…").click();
  await expect(field(page, "Path")).toBeFocused();
  await settled(page);
  await field(page, "Path").fill(shared("data/lender"));
  await page.keyboard.press("Enter");
  for (const name of ["applicants.csv", "model.onnx", "reasons_hides_card_use.csv"]) {
    await page.getByRole("checkbox", { name }).click();
  }
  await inspect(page, "chooser");
  await button(page, "Choose 3 files").click();

  // The lender's generator has a cut-off of 0.8, and keeps `id`, `sex` and `score` from the model.
  await expect(field(page, "Threshold")).toHaveValue("0.8", LONG);
  await expect(field(page, "Wanted outcome")).toHaveValue("1");
  await expect(field(page, "Dictionary of reasons")).toHaveValue(shared("data/lender/dictionary.csv"));
  await expect(chosen(page, "Id column")).toHaveText("id");
  await expect(chosen(page, "Logged scores")).toHaveText("score");
  await expect(pressed(page, "Columns that the model does not take")).toHaveText(["sex"]);
  await expect(pressed(page, "Protected columns")).toHaveText(["age", "sex"]);
  await expect(region(page, "Filled in from the files")).toContainText("1,128 people who were given reasons");
  await expect(region(page, "Filled in from the files")).toBeInViewport();
  await inspect(page, "filled");

  await button(page, "Create and run").click();
  await finished(page);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Findings");
  await expect(page.getByRole("main")).toContainText(/hides_card_use[^]*main cause[^]*card/i);
  expect(await page.evaluate("window.clicks")).toBe(7);
});

test("a threshold is not guessed from a sample of the refused, and what the user set stands", async ({
  page,
  scratch,
}) => {
  const lines = readFileSync(shared("data/lender/reasons_honest.csv"), "utf8").split("\n");
  writeFileSync(join(scratch, "some.csv"), lines.slice(0, 200).join("\n"));
  await button(page, JOB).click();
  await page.getByRole("radio", { name: "A refusal by a classifier" }).check();
  await enter(page, "File of what was shown", join(scratch, "some.csv"));
  await enter(page, "Table of people", shared("data/lender/applicants.csv"));
  await button(page.getByRole("group", { name: "Protected columns" }), "age")
    .and(pressed(page, "Protected"))
    .click();
  await enter(page, "Classifier", shared("data/lender/model.txt"));
  await expect(region(page, "Filled in from the files")).toContainText("The files don't show the threshold", LONG);
  await expect(field(page, "Threshold")).toHaveValue("");
  await expect(pressed(page, "Protected columns")).toHaveText(["sex"]);
});

test("a table can be read another way, and another table takes the first one's columns with it", async ({
  page,
  scratch,
}) => {
  writeLoans(scratch);
  const loans = readFileSync(join(scratch, "loans.csv"), "utf8");
  writeFileSync(
    join(scratch, "other.csv"),
    loans.replace("id,pay,debt,sex", "no,pay,debt,kind").replace(",7000,", ",lost,"),
  );
  await button(page, "Start from my files").click();
  await page.getByText("A classifier", { exact: true }).click();
  await enter(page, "Table of people", join(scratch, "loans.csv"));
  await expect(chosen(page, "Id column")).toHaveText("id");
  await page.getByRole("combobox", { name: "Outcome column" }).selectOption({ label: "repaid" });
  await enter(page, "Wanted outcome", "yes");
  await page.getByRole("group", { name: "pay", exact: true }).getByText("May change").click();
  await page.getByRole("group", { name: "sex", exact: true }).getByText("Protected").click();

  await enter(page, "Table of people", join(scratch, "other.csv"));
  await expect(region(page, "Filled in from the files")).toContainText("This table lacks id, sex");
  await expect(page.getByRole("alert")).toContainText(/lost[^]*Correct how it is read/);
  await page.getByText("Correct how it is read", { exact: true }).click();
  await enter(page, "Marks for no value", "lost");
  await expect(page.getByRole("group", { name: "pay", exact: true })).toContainText("1 missing");
  await button(page, "Create").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Data");

  // On this screen a table is changed with no form at hand to follow it.
  await enter(page, "Table file", join(scratch, "third.csv"));
  writeFileSync(join(scratch, "third.csv"), loans.replace("pay", "wage"));
  await page.getByRole("navigation", { name: "Project" }).getByRole("link", { name: "Plan" }).click();
  await expect(page.getByText("a column that this table lacks: pay.")).toBeVisible();
  await button(page, "Take it out").click();
  await expect(page.getByText("that this table lacks")).toHaveCount(0);
});
