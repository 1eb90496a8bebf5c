import { expect, test } from "vitest";

import type { Metric, Unit } from "../../api/types";
import { describe, typedRange } from "./filters";

const metric = (unit: Unit): Metric => ({
  name: "m",
  label: "M",
  meaning: "",
  baseline: null,
  unit,
  better: "neither",
});

test.each<[Unit, number | null, number | null, string]>([
  ["count", 3, null, "M: at least 3"],
  ["count", 3, 3, "M: 3"],
  ["share", 5, 10, "M: 5% to 10%"],
  ["score", null, 0.5, "M: at most 0.50"],
  ["score", null, null, "M: scored"],
  ["rate", 100, null, "M: yes"],
  ["rate", 0, 0, "M: no"],
])("a %s from %j to %j reads %j", (unit, min, max, words) => {
  expect(describe(typedRange(metric(unit), min, max), [metric(unit)])).toBe(words);
});

test("a share is typed in percent", () => {
  expect(typedRange(metric("share"), 25, null)).toMatchObject({ min: 0.25, max: null });
});
