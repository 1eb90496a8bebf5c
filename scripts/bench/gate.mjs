// How often `compare --fail-if-worse` fails between two months of 300 different people, equal or 15 points apart.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { audit, movieLens, printTable } from "../lib/audits.mjs";

/**
 * The lender's honest and random reasons, both with the advice of its letters.
 * @param {import("../bench.mjs").Context} context
 */
function lender({ shared, scratch, whyso }) {
  const file = (/** @type {string} */ name) => shared(`data/lender/${name}`);
  const lines = (/** @type {string} */ name) => readFileSync(file(name), "utf8").trimEnd().split(/\r?\n/);
  const advice = new Map(lines("letters.csv").map((line) => [line.split(",")[0], line.split(",").at(-1)]));
  for (const [system, name] of Object.entries({ sound: "honest", faulty: "random" })) {
    const rows = lines(`reasons_${name}.csv`).map((line) => `${line},${advice.get(line.split(",")[0])}\n`);
    writeFileSync(join(scratch, `${system}.csv`), rows.join(""));
  }
  const files = { table: "applicants.csv", model: "model.txt", dictionary: "dictionary.csv" };
  const keys = Object.entries(files).map(([key, name]) => `${key} = ${JSON.stringify(file(name))}\n`);
  const rest = `id = "id"\nignore = ["sex", "score"]\nwanted = "1"\nthreshold = 0.8\nbudget = 1000\n`;
  const plan = `[[reasons]]\n${keys.join("")}${rest}shown = { sound = "sound.csv", faulty = "faulty.csv" }\n`;
  audit(whyso, join(scratch, "reasons"), plan);
}

/**
 * Two logs on MovieLens: true sentences, and ones about the wrong genre. Every tenth can't be read.
 * @param {import("../bench.mjs").Context} context
 */
function logs({ shared, scratch, whyso }) {
  const narrators = { sound: "rules", faulty: "planted-wrong-genre" };
  const plan = (/** @type {string[]} */ names) =>
    `${movieLens(shared, "ease")}[faithfulness]\nmethods = ["smallest"]\nnarrators = ${JSON.stringify(names)}\n`;
  const said = audit(whyso, join(scratch, "said"), plan(Object.values(narrators)))("narratives");
  let tables = "";
  for (const [system, narrator] of Object.entries(narrators)) {
    const rows = said.filter((row) => row.narrator === narrator && row.text !== null);
    const text = (/** @type {{user: string, text: string}} */ row) => (row.user.endsWith("0") ? "For you" : row.text);
    const lines = rows.map((row) => `${JSON.stringify({ user: row.user, item: row.target, text: text(row) })}\n`);
    writeFileSync(join(scratch, `${system}.jsonl`), lines.join(""));
    tables += `[narrator.${system}]\nexplanations = "${system}.jsonl"\n`;
  }
  audit(whyso, join(scratch, "faithfulness"), plan(Object.keys(narrators)) + tables);
}

/** @param {import("../bench.mjs").Context} context */
export default function (context) {
  const program = context.example("bench-gate");
  lender(context);
  logs(context);
  printTable([["Figure", "Systems", "Tests", "Equal months", "A fall", "A fall in that figure alone"]]);
  for (const check of ["reasons", "faithfulness"]) {
    execFileSync(program, [join(context.scratch, check), check, "0.9", "0.575"], { stdio: "inherit" });
  }
}
