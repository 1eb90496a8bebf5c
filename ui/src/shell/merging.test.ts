import { expect, test } from "vitest";

import { merged } from "./merging";

const [a, b, c] = ["a", "b", "c"].map((metric) => ({ metric, limit: 1 }));

test("edits of different things are all kept", () => {
  const base = { seed: 0, llm: { old: { model: "x" } }, thresholds: [a], check: { k: 1, n: 1 } };
  const mine = { seed: 0, llm: {}, thresholds: [b], check: { k: 2, n: 1 } };
  const theirs = { seed: 5, llm: { ...base.llm, new: { model: "y" } }, thresholds: [a, c], check: { k: 1, n: 3 } };
  expect(merged<object>(base, mine, theirs)).toEqual({
    value: { seed: 5, llm: { new: { model: "y" } }, thresholds: [c, b], check: { k: 2, n: 3 } },
    clashes: [],
  });
});

test("the same edit on both sides is made once", () => {
  expect(merged([a], [a, b, c], [a, { limit: 1, metric: "b" }]).value).toEqual([a, b, c]);
});

test("where both changed one thing, mine stands and theirs is named", () => {
  const mine = { seed: 1, inputs: ["y", "x"], check: { k: 2 } };
  expect(
    merged<object>({ seed: 0, inputs: ["x"], check: { k: 1 } }, mine, { seed: 2, inputs: ["z"], check: null }),
  ).toEqual({
    value: mine,
    clashes: ["`seed` was set to 2", '`inputs` was set to ["z"]', "`check` was taken out"],
  });
});
