// Whole audits through the command line, for benchmarks and slow tests.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

/**
 * A row of the `findings` table.
 * @typedef {{estimate: number | null, low: number | null, high: number | null, baseline: number | null,
 *   scored: number, unscored: number} & Record<string, unknown>} Finding
 */

/**
 * The `[recommender]` table for ml-latest-small, with vae.onnx or a built-in model.
 * @param {(path: string) => string} shared
 * @param {string} [model]
 */
export function movieLens(shared, model = "vae.onnx") {
  /** @type {Record<string, unknown>} */
  const keys = {
    interactions: shared("data/ml-latest-small/ratings.csv"),
    items: shared("data/ml-latest-small/movies.csv"),
    min_rating: 4,
    model,
  };
  if (model.endsWith(".onnx")) {
    keys.model = shared(`models/recommenders/${model}`);
    keys.item_ids = shared("models/recommenders/item_ids.txt");
  }
  const lines = Object.entries(keys).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `seed = 7\n[recommender]\n${lines.join("")}`;
}

/**
 * Runs a plan, with its progress on standard error, and gives a reader of the project's tables.
 * @param {string} whyso
 * @param {string} project
 * @param {string} plan
 * @returns {(table: string) => any[]}
 */
export function audit(whyso, project, plan) {
  writeFileSync(`${project}.toml`, plan);
  execFileSync(whyso, ["audit", `${project}.toml`, "--project", project], { stdio: ["ignore", "ignore", "inherit"] });
  return (table) => {
    const lines = execFileSync(whyso, ["export", project, table], { encoding: "utf8", maxBuffer: 1 << 30 }).split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  };
}

/**
 * The finding about the whole sample that has these fields, as "0.52 (0.41 to 0.60)".
 * @param {Finding[]} findings
 * @param {Record<string, string>} fields
 * @param {number} [digits]
 */
export function figure(findings, fields, digits = 2) {
  const row = findings.find(
    (row) => row.group === null && Object.keys(fields).every((key) => row[key] === fields[key]),
  );
  if (row === undefined) return "";
  if (row.estimate === null) return "unscored";
  const interval =
    row.low === null || row.high === null ? "" : ` (${row.low.toFixed(digits)} to ${row.high.toFixed(digits)})`;
  return row.estimate.toFixed(digits) + interval;
}

/** @param {(string | number)[][]} rows the header first */
export function printTable([header, ...rows]) {
  for (const row of [header, header.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
}
