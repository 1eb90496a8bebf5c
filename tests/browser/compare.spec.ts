import { expect } from "@playwright/test";

import { Desk, FILMS } from "./projects";
import { caseRows, inspect, region, test } from "./workbench";

test("two months of different people say that the app got worse, and its trend leads to cases", async ({
  page,
  scratch,
}) => {
  const desk = new Desk(scratch);
  const reasons = `${FILMS}[[reasons]]\nshown = { app = "log.csv" }\n`;
  const header = "user,item,cited,time\n";
  const users = Array.from({ length: 40 }, (_, at) => at + 1);
  desk.write("log.csv", header + users.map((user) => `${user},30,1,2024-01-01\n`).join(""));
  desk.write("plan.toml", reasons);
  await desk.run("audit plan.toml --project causes");
  const causes = (await desk.rows<{ id: string; top: string | null }>("export causes reasons")).filter(
    ({ top }) => top,
  );
  // May's people are told the true cause. So are five of June's, on one day, and the rest another film.
  for (const month of [5, 6]) {
    const rows = causes
      .filter((_, at) => at % 2 === month % 2)
      .map(({ id, top }, at) => {
        const isTrue = month === 5 || at < 5;
        return `${id.replace(":", ",")},${isTrue ? top : 1 + (Number(top) % 29)},2024-0${month}-${at < 5 ? 10 : 11}\n`;
      });
    desk.write("log.csv", header + rows.join(""));
    await desk.audit(reasons);
  }

  await desk.open(page, "runs");
  const answer = region(page, "Did it get better?");
  await expect(answer).toContainText("No. Against run 1, app got worse.");
  await expect(answer).toContainText("“Names the main cause” fell from 100% to");
  await expect(answer).toContainText("two groups of different people");
  await expect(region(page, "Differences between the groups")).toBeVisible();
  await expect(region(page, "Case by case")).toHaveCount(0);
  await answer.getByText("Their main figures").click();
  await page.setViewportSize({ width: 1360, height: 1500 });
  await inspect(page, "months");

  const trend = region(page, "Trend");
  await expect(trend.getByRole("link", { name: /^app, run 1 of .*: 100%/ })).toBeVisible();
  await trend.getByText("By date shown").click();
  await trend.getByRole("link", { name: /^app, 10 Jun 2024: 100%/ }).click();
  await expect(caseRows(page)).toHaveCount(5);
  await expect(page.getByText("Shown on 2024-06-10")).toBeVisible();
  await expect(page.locator("th[aria-sort]")).toHaveText("Names the main cause");
});

test("raising a cap adds no run, and no run is compared with itself", async ({ page, scratch }) => {
  const desk = new Desk(scratch);
  const plan = (users: number, calls: number): string =>
    `${FILMS}users = ${users}\n[faithfulness]\nmethods = ["smallest"]\n[limits]\ncalls = ${calls}\n`;
  await desk.audit(plan(20, 5));
  await desk.audit(plan(20, 50));
  await desk.open(page, "runs");
  const rows = region(page, "Runs").locator("tbody tr");
  await expect(rows).toHaveText([/^1–2.*The first run, later resumed/s]);
  await expect(region(page, "Did it get better?")).toContainText("There is no other run to compare with");

  await desk.audit(plan(30, 50));
  await desk.audit(plan(30, 500));
  await page.reload();
  await expect(rows).toHaveText([/^3–4.*went from 20 to 30/s, /^1–2/]);
  await expect(page.getByRole("combobox", { name: "Against" }).getByRole("option")).toHaveText(["Run 2"]);
  await expect(region(page, "Case by case")).toContainText("unchanged in 20");
});
