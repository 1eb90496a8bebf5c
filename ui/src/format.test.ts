import { expect, test } from "vitest";

import type { Metric, Summary } from "./api/types";
import {
  account,
  amount,
  couldBe,
  counted,
  day,
  difference,
  interval,
  lack,
  observed,
  percent,
  timeLeft,
} from "./format";

const summary: Summary = {
  estimate: 0.5,
  low: 0.4,
  high: 0.6,
  baseline: 0.05,
  scored: 1200,
  unscored: 3,
  reason: "no set",
  not_applicable: 0,
  range: null,
};

test("a missing value is a dash, never a zero", () => {
  expect(amount(null, "rate")).toBe("–");
  expect(difference(null, "score")).toBe("–");
  expect(interval({ ...summary, low: null }, "rate")).toBeNull();
});

test("only none is 0%, and only all is 100%", () => {
  const shares = [0, 0.0001, 0.034, 0.456, 0.996, 0.9999, 1];
  expect(shares.map(percent)).toEqual(["0%", "<0.1%", "3.4%", "46%", "99.6%", ">99.9%", "100%"]);
});

test("estimates follow their unit, with a true minus and no negative zero", () => {
  expect([amount(5.94, "count"), amount(1234.5, "count")]).toEqual(["5.9", "1,235"]);
  expect([amount(-0.091, "score"), amount(-0.001, "score")]).toEqual(["−0.09", "0.00"]);
});

test("a single case says yes or no, and whole counts", () => {
  expect([observed(1, "rate"), observed(0, "rate"), observed(4, "count")]).toEqual(["Yes", "No", "4"]);
});

test("a difference shows which side of zero it is on", () => {
  const values = [0.12, -0.0004, 0, 1e-12];
  expect(values.map((value) => difference(value, "score"))).toEqual(["+0.12", "−0.0004", "0.00", "0.00"]);
  expect(difference(0.021, "share")).toBe("+2.1");
});

test("a figure's account has its meaning, interval, baseline and both counts", () => {
  const metric: Metric = {
    name: "m",
    label: "M",
    meaning: "How often.",
    baseline: "Random",
    unit: "rate",
    better: "higher",
  };
  expect(account(summary, metric).split("\n")).toEqual([
    "How often. Higher is better.",
    "95% interval: 40% to 60%",
    "Baseline: 5% (Random)",
    "1,200 scored, 3 unscored",
    "Commonest reason for no score: no set",
  ]);
});

test("counts, times and days", () => {
  expect([counted(1, "case"), counted(1200, "case")]).toEqual(["1 case", "1,200 cases"]);
  expect([0.2, 59.7, 3900].map(timeLeft)).toEqual(["1 s left", "1 min left", "1 h 5 min left"]);
  expect([day(978_300_000_000), day(1e18)]).toEqual(["2000-12-31", "–"]);
});

test("a figure says what its unscored cases leave open", () => {
  const end = (estimate: number) => ({ estimate, low: null, high: null });
  expect(couldBe({ unscored: 0.7, least: end(0.2), most: end(0.9) }, "rate")).toBe("could be 20% to 90%");
  expect(couldBe({ unscored: 0.1, least: end(3), most: null }, "count")).toBe("could be 3.0 or more");
  const none = { ...summary, estimate: null, scored: 0, not_applicable: 4 };
  expect([lack(none), lack({ ...none, unscored: 0 })]).toEqual(["Unscored", "Does not apply"]);
});
