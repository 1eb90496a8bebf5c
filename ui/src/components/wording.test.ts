import { expect, test } from "vitest";

import { inWindow } from "./wording";

test("a cure names the window's control in place of a flag", () => {
  const wanted = "Set `decimal` to a comma, under “Correct how it is read”.";
  expect(inWindow("Set `decimal` to a comma (under [recourse.read] in a plan, or with --set).")).toBe(wanted);
  expect(inWindow("Set `decimal` to a comma (with --set).")).toBe(wanted);
  expect(inWindow("Check the path (and its case).")).toBe("Check the path (and its case).");
});
