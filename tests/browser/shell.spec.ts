// The ways in and about: the welcome screen, the palette, back and forward, and what the window remembers.

import { expect } from "@playwright/test";

import { button, details, enter, finished, go, inspect, openSample, region, test, writeFilms } from "./workbench";

test("the palette leads to screens, checks and cases, and back and forward retrace the way", async ({ page }) => {
  await openSample(page);
  const [title, box] = [
    page.getByRole("heading", { level: 1 }),
    page.getByRole("combobox", { name: "Search screens" }),
  ];
  await page.keyboard.press("Control+k");
  await inspect(page, "palette");
  await box.fill("thresh");
  await box.press("Enter");
  await expect(title).toHaveText("Plan");
  await expect(button(page, "Go forward")).toBeDisabled();

  await button(page, "Go to or do").click();
  await box.fill("zzzz");
  await expect(page.getByRole("dialog")).toContainText("Nothing matches");
  await box.fill("because");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveCount(5);
  await box.press("ArrowUp");
  await expect(page.getByRole("listbox").getByRole("option").last()).toHaveAttribute("aria-selected", "true");
  await box.press("Enter");
  await expect(region(page, "History")).toBeVisible();

  await button(page, "Go back").click();
  await expect(title).toHaveText("Plan");
  await page.keyboard.press("Alt+ArrowLeft");
  await expect(title).toHaveText("Findings");
  await button(page, "Go forward").click();
  await expect(title).toHaveText("Plan");
  await go(page, "Data");
  await expect(button(page, "Go forward")).toBeDisabled();
});

test("unsaved edits of the plan outlive the page, until they are discarded", async ({ page }) => {
  await openSample(page);
  await go(page, "Plan");
  const shap = page.getByRole("checkbox", { name: /^shap/ });
  await shap.check();
  await page.reload();
  await expect(shap).toBeChecked();
  await button(page, "Discard").click();
  await page.reload();
  await expect(shap).not.toBeChecked();
});

test("a question on the welcome screen starts that check alone, and the plan adds another", async ({
  page,
  scratch,
}) => {
  const files = writeFilms(scratch);
  await page.getByRole("button", { name: "Does it hold under noise?" }).click();
  await enter(page, "Ratings file", files.ratings);
  await enter(page, "Items file", files.items);
  await button(page, "Create").click();
  await go(page, "Plan");
  const outline = page.getByRole("navigation", { name: "Parts of the plan" });
  await expect(outline).toContainText(/Faithfulness\s*Off\s*Stability\s*On/);
  await outline.getByRole("button", { name: "Faithfulness" }).click();
  await expect(page.getByRole("heading", { name: "Faithfulness" })).toBeFocused();
  await button(page, "Add faithfulness").click();
  await button(page, "Remove stability").click();
  await button(page, "Save and run").click();
  await finished(page);
  await details(page);
  await expect(page.getByRole("heading", { name: "Faithfulness" })).toBeVisible();
});
