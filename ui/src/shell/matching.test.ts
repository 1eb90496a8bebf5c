import { expect, test } from "vitest";

import { matching } from "./matching";

const entries = [{ name: "Plan", also: "thresholds lock report" }, { name: "Report" }, { name: "Open Café audit" }];
const names = (typed: string) => matching(entries, typed).map(({ name }) => name);

test("finds by the starts of words, in any order, case or accent", () => {
  expect(names("")).toHaveLength(3);
  expect(names("AUD cafe")).toEqual(["Open Café audit"]);
  expect(names("udit")).toEqual([]);
  expect(names("(.*")).toHaveLength(3);
});

test("puts a name before a keyword", () => {
  expect(names("rep")).toEqual(["Report", "Plan"]);
});
