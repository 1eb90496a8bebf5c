import { expect, test } from "vitest";

import { readNumber } from "./numbers";

test.each([
  ["0,8", true, 0.8],
  [" −0,125 ", true, -0.125],
  [",5", true, 0.5],
  ["1.500", true, 1.5],
  ["1,234.5", true, 1234.5],
  ["1.234,5", true, 1234.5],
  ["1,000,000", true, 1e6],
  ["5e-5", true, 5e-5],
  ["1,000", false, 1000],
  ["1.000", false, 1000],
  ["12\u202f000", false, 12000],
  ["1'000'000", false, 1e6],
  ["２００", false, 200],
])("%s is read whole", (text, fractional, number) => {
  expect(readNumber(text, fractional)).toEqual({ number });
});

test.each([
  ["1,000", true, "1000 or 1."],
  ["0,8", false, "whole number"],
  ["80%", true, "Enter a number"],
  ["10k", false, "whole number"],
  ["0x10", false, "whole number"],
  ["1,2,3", true, "Enter a number"],
  ["1 2", false, "whole number"],
  ["1e999", true, "Enter a number"],
  ["", true, "Enter a number"],
])("%s is no number", (text, fractional, words) => {
  expect(readNumber(text, fractional)).toEqual({ problem: expect.stringContaining(words) });
});
