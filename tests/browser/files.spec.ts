import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect, type Page } from "@playwright/test";

import {
  button,
  caseRows,
  details,
  enter,
  finished,
  go,
  inspect,
  LONG,
  openFirstCase,
  region,
  settled,
  shared,
  startFrom,
  test,
  writeFilms,
} from "./workbench";

const movieLens = () => ({
  ratings: shared("data/ml-latest-small/ratings.csv"),
  items: shared("data/ml-latest-small/movies.csv"),
});

async function chooseModel(page: Page, model: string, ids: string): Promise<void> {
  await page.getByRole("radio", { name: "ONNX file" }).check();
  await enter(page, "Model file", model);
  await enter(page, "Id map", ids);
}

test("MovieLens and an ONNX model, from the file chooser to a what-if edit", async ({ page }) => {
  const files = movieLens();
  await button(page, "Start from my files").click();
  await page.getByRole("button", { name: "for Ratings file" }).click();
  await settled(page);
  await enter(page, "Path", shared("data/ml-latest-small"));
  await button(page, "Choose").click();
  await button(page, "ratings.csv").click();
  await expect(region(page, "Ratings file")).toContainText("100,836");
  await expect(page.getByLabel("Least rating")).toHaveValue("4");
  await expect(page.getByLabel("Sample size")).toHaveValue("200");

  await enter(page, "Items file", files.items);
  await chooseModel(page, shared("models/recommenders/vae.onnx"), shared("models/recommenders/item_ids.txt"));
  await expect(region(page, "Coverage")).toContainText("of 610");
  await page.getByLabel("Users to audit").selectOption({ label: "These ids" });
  await enter(page, "Ids", "414, 1, 2, 4");
  await button(page, "Create and run").click();
  await finished(page);
  await expect(page.getByRole("main")).not.toContainText("imulated");

  await go(page, "Cases");
  await expect(caseRows(page)).toHaveCount(4);
  await page.getByRole("link", { name: / 414$/ }).click();
  const history = region(page, "History");
  await expect(history).toBeVisible();
  await settled(page);
  const boxes = history.locator("input[type=checkbox]");
  const drawn = await boxes.count();
  await boxes.last().scrollIntoViewIfNeeded();
  await expect.poll(() => boxes.count()).toBeGreaterThan(drawn);
  await boxes.first().press("End");
  await expect(boxes.last()).toBeFocused();
  await expect(history).toContainText(`History ${(await boxes.count()).toLocaleString("en-US")}`);
  await history.getByRole("searchbox").fill("toy story 1995");
  await expect(history.getByRole("checkbox")).toHaveCount(1);

  await go(page, "Cases");
  await page.getByRole("link", { name: / 1$/ }).click();
  await button(page, "Remove the marked").click();
  await expect(region(page, "Top picks now")).toContainText("out of the top 5");
});

test("a :: file with built-in EASE: audit, preflight and export", async ({ page, scratch }) => {
  await startFrom(page, writeFilms(scratch));
  await expect(region(page, "Ratings file")).toContainText("::");
  await button(page, "Create and run").click();
  await finished(page);
  await details(page);
  await expect(page.getByRole("row", { name: "smallest" }).first()).toBeVisible();

  await go(page, "Data");
  await button(page, "Run the preflight").click();
  await expect(region(page, "Preflight")).toContainText(/Held-out recall[^]*Repeatability/, LONG);
  await button(page, "Export as ONNX…").click();
  await settled(page);
  await enter(page, "Path", join(scratch, "ease.onnx"));
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("Wrote");
  expect(existsSync(join(scratch, "ease.onnx"))).toBe(true);
});

test("edits of the plan survive navigation, and the plan goes to a file and back", async ({ page, scratch }) => {
  await startFrom(page, writeFilms(scratch));
  await button(page, "Create").click();
  await go(page, "Plan");
  await enter(page, "Seed", "41");
  await page.getByRole("checkbox", { name: "jaccard" }).check();
  await go(page, "Findings");
  await expect(page.getByText("No findings yet")).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("Seed")).toHaveValue("41");

  await page.getByLabel("Seed").fill("4.5");
  await expect(page.getByText("Enter a whole number")).toBeVisible();
  await page.getByLabel("Seed").fill("41");
  await button(page, "Save").click();
  await expect(region(page, "As a file")).toContainText(/seed = 41[^]*jaccard/);
  await button(page, "Save as a file…").click();
  await settled(page);
  await enter(page, "Path", join(scratch, "audit.toml"));
  await button(page, "Save").click();
  await expect(page.getByText("Wrote the plan")).toBeVisible();
  expect(readFileSync(join(scratch, "audit.toml"), "utf8")).toContain("seed = 41");

  await page.getByRole("link", { name: "Projects" }).click();
  await button(page, "Start from my files").click();
  await button(page, "Open a plan file…").click();
  await settled(page);
  await enter(page, "Path", join(scratch, "audit.toml"));
  await button(page, "Choose").click();
  await expect(page.getByRole("textbox", { name: "Ratings file" })).toHaveValue(join(scratch, "ratings.dat"));
});

test("an audit is cancelled from another screen, and resumed", async ({ page }) => {
  await startFrom(page, movieLens());
  await chooseModel(page, shared("models/recommenders/vae.onnx"), shared("models/recommenders/item_ids.txt"));
  await button(page, "Create and run").click();
  await go(page, "Plan");
  const audit = region(page, "Audit");
  await button(audit, "Cancel").click();
  await expect(audit).toContainText("stopped");
  await button(audit, "Resume").click();
  await finished(page);
  await expect(audit).toContainText("200 cases");
});

test("bad files get a cause and a hint, and can be corrected", async ({ page, scratch }) => {
  await button(page, "Start from my files").click();
  const card = region(page, "Ratings file");
  await enter(page, "Ratings file", join(scratch, "absent.csv"));
  await expect(card.getByRole("alert")).toContainText(/There is no file at[^]*Check the path/);

  const odd = join(scratch, "odd.csv");
  writeFileSync(odd, "who,what,rating\n" + Array.from({ length: 30 }, (_, at) => `u${at % 5},i${at},4\n`).join(""));
  appendFileSync(odd, "u1,i2,4,too,many\n");
  await enter(page, "Ratings file", odd);
  await expect(card.getByRole("alert")).toContainText("who");
  await inspect(page, "unsettled-columns");
  await card.getByLabel("User column").selectOption("who");
  await card.getByLabel("Item column").selectOption("what");
  await expect(card.getByRole("table", { name: "rejected rows" })).toContainText(/32.*u1,i2,4,too,many/s);
  await inspect(page, "rejected-rows");
});

test("a bad model makes no project", async ({ page, scratch }) => {
  await startFrom(page, writeFilms(scratch));
  writeFileSync(join(scratch, "corrupt.onnx"), "not a model");
  writeFileSync(join(scratch, "ids.txt"), "1\n2\n3\n");
  await chooseModel(page, join(scratch, "corrupt.onnx"), join(scratch, "ids.txt"));
  await expect(region(page, "Coverage").getByRole("alert")).toContainText("corrupt.onnx");
  await enter(page, "Model file", shared("models/recommenders/vae.onnx"));
  await expect(region(page, "Coverage").getByRole("alert")).toContainText(/\b3\b/);

  await enter(page, "Name", "refused");
  await enter(page, "Keep it in", scratch);
  await button(page, "Create and run").click();
  await expect(page.getByRole("alert")).toHaveCount(2);
  expect(existsSync(join(scratch, "refused"))).toBe(false);
});

test("a folder that is no project is refused", async ({ page, scratch }) => {
  await button(page, "Open a project").click();
  await settled(page);
  await enter(page, "Path", scratch);
  await button(page, "Open").click();
  await expect(page.getByRole("alert")).toContainText(scratch);
});

test("a model that takes only a user gets a plain account", async ({ page }) => {
  await startFrom(page, movieLens());
  await chooseModel(page, shared("models/recommenders/user_only.onnx"), shared("models/recommenders/item_ids.txt"));
  await button(page, "Create").click();
  await button(page, "Run the preflight").click();
  const removals = region(page, "Preflight")
    .getByRole("listitem")
    .filter({ hasText: /^\s*Removal sets/ });
  await expect(removals.getByRole("img", { name: "Failed" })).toBeVisible();
  await removals.scrollIntoViewIfNeeded();
  await inspect(page, "user-only");
});

test("markup in titles stays text", async ({ page, scratch }) => {
  const files = writeFilms(scratch, (id) => `<img src=x onerror=alert(${id})><b>Film</b> & ${id}`);
  await startFrom(page, files);
  const planted = page.locator("main img, main b:text('Film')");
  await expect(region(page, "Items file")).toContainText("<b>Film</b> & 1 ");
  await button(page, "Create and run").click();
  await finished(page);
  await go(page, "Cases");
  await expect(caseRows(page).first()).toContainText("<img src=x");
  await expect(planted).toHaveCount(0);
  await openFirstCase(page);
  await region(page, "History").getByRole("checkbox").first().uncheck();
  await expect(region(page, "Top picks now").getByRole("status")).toContainText("<b>Film</b>");
  await expect(planted).toHaveCount(0);
});

test("a moved project whose files are gone still shows what is stored", async ({ page, scratch }) => {
  const files = writeFilms(join(scratch, "films"));
  await startFrom(page, files);
  await enter(page, "Keep it in", scratch);
  await enter(page, "Name", "before");
  await button(page, "Create and run").click();
  await finished(page);
  await page.getByRole("link", { name: "Projects" }).click();
  cpSync(join(scratch, "before"), join(scratch, "after"), { recursive: true });
  rmSync(files.ratings);

  await button(page, "Open a project").click();
  await settled(page);
  await enter(page, "Path", join(scratch, "after"));
  await button(page, "Open").click();
  await go(page, "Cases");
  await openFirstCase(page);
  await expect(page.getByRole("alert")).toContainText("ratings.dat");
  await expect(region(page, "Top picks, as audited").getByRole("listitem")).toHaveCount(5);
  await expect(region(page, "History").getByRole("checkbox").first()).toBeDisabled();
  await inspect(page, "case-without-model");
});
