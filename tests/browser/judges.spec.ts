import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import {
  button,
  details,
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
} from "./workbench";

test("a judge is calibrated, another is trained, and the findings say how well each agrees", async ({
  page,
  server,
  scratch,
}) => {
  const labels = shared("data/narrative-labels");
  // On a copy, since other tests read the sample as it was made.
  await openSample(page);
  await page.getByRole("link", { name: "Projects" }).click();
  cpSync(join(server.home, "Sample"), join(scratch, "judged"), { recursive: true });
  await button(page, "Open a project").click();
  await settled(page);
  await enter(page, "Path", join(scratch, "judged"));
  await button(page, "Open").click();
  await expect(page.getByText("Nobody knows how well the judge “rules” agrees")).toBeVisible();
  await go(page, "Judges");
  const [rules, mine] = [page.getByRole("article", { name: "rules" }), page.getByRole("article", { name: "my-judge" })];
  const dialog = page.getByRole("dialog");
  await expect(rules).toContainText("Nobody knows");
  await expect(button(page, "Tune a writer")).toBeDisabled();

  await button(rules, "Calibrate").click();
  await enter(page, "Labels file", `${labels}/readability.csv`);
  await button(dialog, "Calibrate").click();
  await expect(page.getByRole("alert")).toContainText("has no column of items");
  await button(rules, "Calibrate").click();
  await enter(page, "Labels file", `${labels}/match.csv`);
  await button(dialog, "Calibrate").click();
  await expect(rules.getByRole("row", { name: /^Fit/ })).toContainText("478 labels in match.csv", LONG);

  await button(page, "Train a judge").click();
  await dialog.getByRole("combobox", { name: "What people were asked" }).selectOption({ index: 1 });
  await enter(page, "Labels file", `${labels}/readability.csv`);
  await dialog.getByRole("combobox", { name: "Model" }).selectOption("A head on TF-IDF");
  await inspect(page, "train");
  await button(dialog, "Train").click();
  await expect(mine.getByRole("row", { name: /^Readability/ })).toContainText("231 labels", LONG);
  await rules.getByText("Where it differs from people").click();
  await inspect(page, "judges");

  await details(page);
  await page.getByRole("combobox", { name: "Check" }).selectOption("Faithfulness");
  await expect(page.getByText("On fit, the judge “rules” agrees with people in")).toBeVisible();
  await go(page, "Judges");
  await button(mine, "Use in the plan").click();
  await page.getByRole("button", { name: /run/i }).first().click();
  await finished(page);
  await details(page);
  await page.getByRole("combobox", { name: "Check" }).selectOption("Faithfulness");
  await expect(page.getByText("On readability, the judge “my-judge” agrees with people in")).toBeVisible();
});

test("a label file is previewed, and its columns can be chosen", async ({ page, scratch }) => {
  const file = join(scratch, "answers.csv");
  writeFileSync(file, "phrase;verdict\ndramas from the 1990s;yes\n<b>films</b> of of;no\nwesterns;maybe\n");
  await openSample(page);
  await go(page, "Judges");
  await button(page.getByRole("article", { name: "rules" }), "Calibrate").click();
  const card = region(page, "Labels file");
  await enter(page, "Labels file", file);
  await expect(card.getByRole("alert")).toContainText("phrase");
  await card.getByLabel("Text column").selectOption("phrase");
  await card.getByLabel("Label column").selectOption("verdict");
  await expect(card.getByRole("table", { name: "the first rows" })).toContainText("<b>films</b> of of");
  await expect(card.getByRole("table", { name: "rejected rows" })).toContainText("maybe");
  await inspect(page, "labels");
});
