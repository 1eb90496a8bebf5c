// An auditor's whole path: criteria, lock, run, review, amendment, comparison, report and verification.

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

import {
  button,
  caseRows,
  enter,
  finished,
  go,
  inspect,
  LONG,
  region,
  settled,
  startFrom,
  test,
  writeFilms,
} from "./workbench";

async function tab(page: Page, name: string): Promise<void> {
  await page.getByRole("navigation", { name: "Findings" }).getByRole("link", { name }).click();
  await settled(page);
}

async function saveAs(page: Page, path: string): Promise<string> {
  await settled(page);
  await enter(page, "Path", path);
  await button(page.getByRole("dialog"), "Save").click();
  await expect(page.getByText(path)).toBeVisible(LONG);
  return readFileSync(path, "utf8");
}

test("an auditor locks a plan, reviews a case, amends, compares, reports and verifies", async ({ page, scratch }) => {
  const [files, users, dialog] = [writeFilms(scratch), join(scratch, "users.csv"), page.getByRole("dialog")];
  const rows = Array.from({ length: 40 }, (_, at) => `${at + 1},${at < 34 ? "free" : "paid"}\n`);
  writeFileSync(users, `user,plan\n${rows.join("")}`);
  await startFrom(page, files);
  await button(page, "Create").click();
  await go(page, "Plan");

  await button(page, "Add a threshold…").click();
  await dialog.getByRole("combobox", { name: "Measure" }).selectOption("Set found");
  await enter(page, "Limit (%)", "25");
  await enter(page, "Margin (points)", "10");
  await enter(page, "Subject", "smallest");
  await inspect(page, "threshold");
  await button(dialog, "Add it").click();
  await enter(page, "Users file", users);
  await enter(page, "Group by", "plan");
  await button(page, "Is the sample large enough?").click();
  await expect(region(page, "Thresholds")).toContainText('The group "plan: paid" has 6, too few');
  await button(page, "Lock the plan…").click();
  await enter(page, "Your name", "Ana");
  await inspect(page, "lock");
  await button(dialog, "Lock it").click();
  await expect(region(page, "Locked")).toContainText("Ana");
  await button(page, "Run the audit").click();
  await finished(page);

  await go(page, "Findings");
  await tab(page, "Verdicts");
  await expect(page.getByRole("row", { name: /Everyone.*Met/ })).toBeVisible();
  await expect(page.getByText('Inconclusive for the group "plan: paid": under 10')).toBeVisible();
  await inspect(page, "verdicts");
  await button(page, "Save the chart “Set found”").click();
  expect(await saveAs(page, join(scratch, "chart.svg"))).toContain("plan: paid");
  await page
    .getByRole("row", { name: /plan: paid.*Inconclusive/ })
    .getByRole("link")
    .click();
  await expect(caseRows(page)).toHaveCount(6);

  await caseRows(page).first().getByRole("link").click();
  await button(page, "Review").click();
  await dialog.getByRole("radio", { name: "Pin" }).check();
  await button(dialog, "Pin the case").click();
  await button(page, "Review (1)").click();
  await dialog.getByRole("radio", { name: "Override" }).check();
  await enter(page, "Your score", "0.25");
  await expect(button(dialog, "Record the override")).toBeDisabled();
  await enter(page, "Reason", "<b>Only one</b> of them is a comedy");
  await inspect(page, "review");
  await button(dialog, "Record the override").click();
  await expect(button(page, "Review (2)")).toBeVisible();
  await go(page, "Cases");
  await expect(caseRows(page).getByRole("img", { name: "Overridden" })).toHaveCount(1);
  await go(page, "Findings");
  await tab(page, "Reviews");
  await expect(region(page, "Pinned examples")).toContainText(/in \d+ of \d+ cases/);
  await expect(region(page, "Flags, comments and overrides")).toContainText(/0\.25 in place of .*<b>Only one<\/b>/);
  await inspect(page, "reviews");

  await go(page, "Plan");
  await enter(page, "Seed", "5");
  await button(page, "Save and run").click();
  await expect(page.getByRole("alert")).toContainText("is locked", LONG);
  await button(page, "Amend…").click();
  await enter(page, "Reason", "Another draw of the random sets");
  await button(dialog, "Record the amendment").click();
  await expect(region(page, "Locked")).toContainText(/Amendment 1.*after results.*seed went from 0 to 5/s);
  await button(page, "Run the audit").click();
  await finished(page);
  await inspect(page, "locked");

  await go(page, "Findings");
  await tab(page, "Runs");
  await expect(region(page, "Case by case")).toContainText("unchanged in 40");
  await page.getByRole("combobox", { name: "Case by case" }).selectOption("Gain over chance of smallest · rules");
  await expect(region(page, "Case by case").getByRole("table")).toBeVisible();
  await inspect(page, "runs");
  await button(page, "Show run 1").click();
  await expect(region(page, "Earlier run")).toBeVisible();

  await go(page, "Report");
  await expect(region(page, "When the plan was fixed")).toContainText("before the project held any result");
  await button(page, "Verify").click();
  await expect(region(page, "Verification")).toContainText("Nothing that could be checked has changed", LONG);
  const held = page.getByRole("textbox", { name: "Fingerprint to verify against" });
  await held.fill("0".repeat(64));
  await held.press("Enter");
  await expect(region(page, "Verification")).toContainText("No lock, amendment, finished run or study", LONG);
  await held.fill(/[0-9a-f]{64}/.exec(await region(page, "Fingerprints of the results").innerText())?.[0] ?? "");
  await held.press("Enter");
  await expect(region(page, "Verification")).toContainText("Your fingerprint matches. It is that of run 1.", LONG);
  await inspect(page, "report-fingerprint");
  await held.clear();
  appendFileSync(files.ratings, "1::2::5::978300999\n");
  await button(page, "Verify").click();
  await expect(region(page, "Verification")).toContainText("ratings.dat has changed", LONG);
  await inspect(page, "report");
  await button(page, "Save PDF…").click();
  await saveAs(page, join(scratch, "report.pdf"));
  await expect(page.getByText(/Wrote the report to .*report\.pdf/)).toBeVisible(LONG);
  expect(readFileSync(join(scratch, "report.pdf"), "latin1")).toMatch(/^%PDF-/);
  await button(page, "Save HTML…").click();
  await saveAs(page, join(scratch, "report.html"));
  await button(page, "Show the latest").click();
  await expect(region(page, "When the plan was fixed")).toContainText("set by amendment 1");
  await expect(page.getByText("The plan was changed after results were known.")).toBeVisible();

  const paper = await page.context().newPage();
  await paper.goto(pathToFileURL(join(scratch, "report.html")).href);
  await expect(paper.getByText("<b>Only one</b>")).toBeVisible();
  const { violations } = await new AxeBuilder({ page: paper })
    .setLegacyMode()
    .withTags(["wcag2a", "wcag2aa"])
    .analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);
});
