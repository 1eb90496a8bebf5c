// The language-model client's throughput: 32 calls at a time to a loopback mock that takes 200 ms each.

import { execFileSync } from "node:child_process";

const TARGET = 0.9;

/** @param {import("../bench.mjs").Context} context */
export default async function (context) {
  const output = execFileSync(context.example("bench-llm"), { encoding: "utf8" });
  /** @type {{ calls: number, seconds: number, ideal_per_second: number }} */
  const { calls, seconds, ideal_per_second: ideal } = JSON.parse(output);
  const share = calls / seconds / ideal;
  console.log(
    `${calls} calls in ${seconds.toFixed(2)} s: ${(calls / seconds).toFixed(1)} a second, of an ideal ${ideal}`,
  );
  console.log(
    `${(100 * share).toFixed(1)}% of the ideal; the target of ${100 * TARGET}% is ${share >= TARGET ? "met" : "missed"}`,
  );
}
