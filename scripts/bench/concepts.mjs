// Audits the three built-in worlds at the published sizes with the offline models, and times each.
// With `--cebab`, it audits CEBaB's test set with a fine-tuned MiniLM instead, which needs the trainer.

import { join } from "node:path";

import { audit, figure, printTable } from "../lib/audits.mjs";

const TARGET_SECONDS = 60;
const METHODS = ["propagate", "ft-match", "convecs", "approx", "leace", "concept-shap", "pool-mean"];
const METRICS = ["error_distance", "order_faithfulness", "global_order_faithfulness", "coverage"];

/** @param {import("../lib/audits.mjs").Finding[]} findings */
function print(findings) {
  const row = (/** @type {string} */ subject) => METRICS.map((metric) => figure(findings, { subject, metric }));
  printTable([["Method", ...METRICS], ...METHODS.map((subject) => [subject, ...row(subject)])]);
  const against = (/** @type {string} */ rival) =>
    ["error_difference", "order_difference"].map((metric) => figure(findings, { subject: "propagate", metric, versus: rival }));
  console.log();
  printTable([
    ["propagate less", "Error", "Order"],
    ...["ft-match", "pool-mean"].map((rival) => [rival, ...against(rival)]),
  ]);
  console.log(`\nThe model's accuracy: ${figure(findings, { metric: "accuracy" })}`);
}

/** @param {import("../bench.mjs").Context} context */
export default async function ({ whyso, scratch, shared, args }) {
  process.env.RAYON_NUM_THREADS = "2";
  if (args.includes("--cebab")) {
    const keys = [
      `pairs = ${JSON.stringify(shared("data/cebab/CEBaB-v1.1.zip"))}`,
      'model = "fine-tuned"',
      'fine_tune = "sentence-transformers/all-MiniLM-L6-v2"',
      "epochs = 1",
    ];
    print(audit(whyso, join(scratch, "cebab"), `seed = 7\n[concepts]\n${keys.join("\n")}\n`)("findings"));
    return;
  }
  for (const world of ["cv", "violence", "disease"]) {
    const start = performance.now();
    const table = audit(whyso, join(scratch, world), `seed = 7\n[concepts]\nworld = "${world}"\n`);
    const seconds = (performance.now() - start) / 1000;
    const verdict = seconds < TARGET_SECONDS ? "met" : "missed";
    console.log(
      `\n## ${world}: ${seconds.toFixed(1)} s on two threads (target: under ${TARGET_SECONDS} s, ${verdict})\n`,
    );
    const findings = table("findings");
    print(findings);
    const truths = findings.filter(({ metric }) => metric === "true_sensitivity");
    console.log(`True sensitivity: ${truths.map((row) => `${row.subject} ${row.estimate?.toFixed(3)}`).join(", ")}`);
  }
}
