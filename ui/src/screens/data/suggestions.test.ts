import { expect, test } from "vitest";

import { leastLiked, modelKind } from "./suggestions";

test.each<[[number, number] | null, number | null]>([
  [[0.5, 5], 4],
  [[1, 5], 4],
  [[1, 10], 8],
  [[0, 10], 7],
  [[0, 1], 0.5],
  [[1, 1], null],
  [[1, 35_000], null],
  [null, null],
])("ratings in %j count as likes from %j", (range, least) => {
  expect(leastLiked(range)).toBe(least);
});

test("a model is a built-in name, else a URL, else a path", () => {
  const models = ["vae", "https://example.org/score", "vae.onnx"];
  expect(models.map((model) => modelKind(model, ["vae"]))).toEqual(["built-in", "url", "file"]);
});
