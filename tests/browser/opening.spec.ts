// The page that a project opens with.

import { expect } from "@playwright/test";

import { button, caseRows, inspect, LONG, region, settled, test } from "./workbench";

test("the sample opens with each faulty system, its fault and an example, and they lead to the cases", async ({
  page,
}) => {
  await button(page, "Open the sample").click();
  await expect(page.getByRole("heading", { name: "4 of 7 systems have a fault." })).toBeVisible(LONG);
  const systems = page.getByRole("list", { name: "Audited systems" }).getByRole("listitem");
  const faulty = systems.filter({ has: page.getByRole("img", { name: "Failed" }) });
  const names = await faulty.getByRole("heading").allInnerTexts();
  expect(names.toSorted()).toEqual(["app-popular", "chat-hiding", "letters-hiding", "simulated-assistant"]);
  for (const one of await faulty.all()) await expect(one).toContainText(/\d[^]*“.+”[^]*To mend it/);
  for (const one of await systems.all()) await expect(one).toBeInViewport();
  await expect(page.getByRole("main")).not.toContainText(/narrator|legal change|informativeness|leace/i);
  await inspect(page, "opening");

  await page.getByText("Controls: all 5 planted faults were caught").click();
  await page.getByText("Whyso's own explainers").click();
  const folded = page.locator("details");
  await expect(folded.getByRole("heading", { name: "leace" })).toBeVisible();
  await expect(folded.getByRole("img", { name: /Failed|Passed|Warning/ })).toHaveCount(0);
  await region(page, "Criteria").scrollIntoViewIfNeeded();
  await expect(region(page, "Criteria").getByRole("row", { name: /Names the main cause/ })).toContainText(
    /at least 70%[^]*\d+%[^]*Not met/,
  );
  await inspect(page, "opening-criteria");

  const letters = systems.filter({ hasText: "letters-hiding" });
  await letters.getByRole("link", { name: "See cases" }).click();
  await expect(page.getByRole("columnheader", { name: "Hides the main cause" })).toBeVisible();
  await expect(caseRows(page).first()).toContainText("Card balances are too high");
  await page.goBack();
  await letters.getByRole("link", { name: "Example" }).click();
  await settled(page);
  await expect(page.getByText(/It leaves out the main cause: card/i)).toBeVisible();
});
