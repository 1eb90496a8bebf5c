import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { expect } from "@playwright/test";

import { button, enter, inspect, LONG, region, shared, test } from "./workbench";

test("the form says what a dropped model is, and runs code only when allowed", async ({ page, scratch }) => {
  await button(page, "Test the explanations that my product shows").click();
  await page.getByRole("radio", { name: "A refusal by a classifier" }).check();
  await enter(page, "Table of people", shared("data/lender/applicants.csv"));
  await page.getByRole("combobox", { name: "Id column" }).selectOption({ label: "id" });

  const field = page.getByRole("textbox", { name: "Classifier" });
  await field.scrollIntoViewIfNeeded();
  await field.evaluate(
    (input, address) => {
      const [dataTransfer, { x, y }] = [new DataTransfer(), input.getBoundingClientRect()];
      dataTransfer.setData("text/uri-list", address);
      input.dispatchEvent(new DragEvent("drop", { dataTransfer, clientX: x + 5, clientY: y + 5, bubbles: true }));
    },
    pathToFileURL(shared("data/lender/model.txt")).href,
  );
  await page.getByRole("combobox", { name: "Logged scores or decisions" }).selectOption({ label: "score" });
  await enter(page, "Threshold", "0.8");
  const found = region(page, "What was found");
  await expect(found).toContainText(/A booster[^]*1,128 of 3,000 rows\.\s+All agree with the log/, LONG);
  await expect(found.getByRole("row").nth(1)).toContainText(/A00000\s*Refused\s*0\.7410\s*0\.741\s*Agree/);
  await found.scrollIntoViewIfNeeded();
  await inspect(page, "booster");

  writeFileSync(join(scratch, "model.py"), "def score(people):\n    return 1 - people.card_use_pct / 200\n");
  await enter(page, "Classifier", join(scratch, "model.py"));
  await expect(page.getByRole("dialog", { name: "Run model.py?" })).toBeVisible(LONG);
  await inspect(page, "consent");
  await button(page, "Run it").click();
  await expect(found).toContainText(/A Python function[^]*differ from the log/, LONG);
  await inspect(page, "function");
});
