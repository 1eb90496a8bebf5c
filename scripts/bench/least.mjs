// How often, and how fast, `smallest` proves its set least on EASE over ml-latest-small.

import { execFileSync } from "node:child_process";

/**
 * @typedef {object} Figures
 * @property {string} rule
 * @property {number} users
 * @property {number} found
 * @property {number} none_exists
 * @property {number} not_found
 * @property {number} proved
 * @property {number} mean_size
 * @property {number} median_ms
 * @property {number} slowest_ms
 */

/** @param {import("../bench.mjs").Context} context */
export default async function (context) {
  const ratings = context.shared("data/ml-latest-small/ratings.csv");
  const output = execFileSync(context.example("bench-least"), [ratings, "4"], { encoding: "utf8" });
  for (const line of output.trim().split("\n")) {
    /** @type {Figures} */
    const figures = JSON.parse(line);
    const { rule, users, found, proved, median_ms: median } = figures;
    console.log(`EASE on ml-latest-small, ratings of 4 and up, ${rule} rule, ${users} users`);
    console.log(`  found ${found}, none exists ${figures.none_exists}, not found ${figures.not_found}`);
    console.log(`  mean size     ${figures.mean_size.toFixed(2)}`);
    const share = `${((100 * proved) / found).toFixed(1)}%`;
    console.log(`  proved least  ${share} (target: at least 99%, ${proved >= 0.99 * found ? "met" : "missed"})`);
    console.log(`  median time   ${median.toFixed(2)} ms (target: under 5 ms, ${median < 5 ? "met" : "missed"})`);
    console.log(`  longest time  ${figures.slowest_ms.toFixed(0)} ms`);
  }
}
