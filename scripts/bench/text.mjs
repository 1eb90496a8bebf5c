// A text model in Whyso against ONNX Runtime's Python binding, on the same distinct sentences and one
// thread. `npm run bench -- text [MODEL] [ROUNDS]`, where MODEL is a name on the hub or a folder, such
// as a trained judge's `readability/model`.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { pipInstall } from "../lib/python.mjs";
import { root } from "../lib/shell.mjs";

const BATCHES = ["8", "32"];

/** @param {import("../bench.mjs").Context} context */
export default async function ({ shared, example, whyso, python, scratch, args }) {
  const [model = "Xenova/all-MiniLM-L6-v2", rounds = "5"] = args;
  const pinned = readFileSync(join(root, "trainer/requirements.txt"), "utf8").match(/^tokenizers==\S+/m) ?? [];
  pipInstall("--no-deps", ...pinned);

  const table = ["inspect", shared("data/narrative-labels/readability.csv"), "--as", "table"];
  const rows = execFileSync(whyso, table, { encoding: "utf8", stdio: "pipe" }).trim().split("\n");
  const texts = [...new Set(rows.map((row) => JSON.parse(row).explanation_text))].map((text) => [text]);
  const file = join(scratch, "texts.json");
  writeFileSync(file, JSON.stringify(texts));

  /** @type {(program: string, ...args: string[]) => {folder: string, seconds: number, first: number[]}} */
  const run = (program, ...args) =>
    JSON.parse(execFileSync(program, args, { encoding: "utf8", env: { ...process.env, RAYON_NUM_THREADS: "1" } }));
  const program = example("bench-text");
  let [ours, theirs, gap] = [Infinity, Infinity, 0];
  for (let round = 0; round < Number(rounds); round++) {
    const { folder, seconds, first } = run(program, model, file);
    ours = Math.min(ours, seconds);
    for (const batch of BATCHES) {
      const baseline = run(python, join(import.meta.dirname, "text_baseline.py"), folder, file, batch);
      theirs = Math.min(theirs, baseline.seconds);
      gap = Math.max(gap, ...first.map((value, at) => Math.abs(value - baseline.first[at])));
    }
  }
  console.log(`${model}, ${texts.length} sentences, the best of ${rounds} rounds`);
  console.log(`  Whyso   ${(texts.length / ours).toFixed(1)} a CPU-second`);
  console.log(
    `  Python  ${(texts.length / theirs).toFixed(1)} a CPU-second, at the better of batches of ${BATCHES.join(" and ")}`,
  );
  console.log(`  ratio   ${(theirs / ours).toFixed(2)} (target: at least 1, ${ours <= theirs ? "met" : "missed"})`);
  console.log(`  the outputs differ by at most ${gap.toExponential(1)}`);
}
