import { expect, test } from "vitest";

import type { Metric } from "../../api/types";
import { groupNames, readConditions, stored, typed, writeConditions } from "./thresholds";

const rate: Metric = { name: "found", label: "Found", meaning: "", baseline: null, unit: "rate", better: "higher" };

test("a share is typed in percent, and comes back as it was", () => {
  expect([typed(0.57, rate), stored(57, rate), stored(8.2, rate)]).toEqual([57, 0.57, 0.082]);
  expect(stored(57, { ...rate, unit: "count" })).toBe(57);
});

test("conditions are read as they are written, and half of one is refused", () => {
  const conditions = { method: "accent", group: "drift, level 5" };
  expect(readConditions(writeConditions(conditions))).toEqual(conditions);
  expect([readConditions(null), readConditions("method"), readConditions("method =")]).toEqual([{}, null, null]);
});

test("a list drops blanks and repeats", () => {
  expect(groupNames(" age,, sex ,age")).toEqual(["age", "sex"]);
});
