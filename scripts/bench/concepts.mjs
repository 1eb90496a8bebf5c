// Audits the three built-in worlds at the published sizes with the offline models, and times each.
// With `--cebab`, it audits CEBaB's test set with real encoders instead, which need the trainer.

import { join } from "node:path";

import { audit, figure, printTable } from "../lib/audits.mjs";

const TARGET_SECONDS = 60;
const METRICS = ["error_distance", "order_faithfulness", "global_order_faithfulness", "coverage"];
const METHODS = "propagate ft-match st-match pt-match convecs approx leace concept-shap group-mean pool-mean".split(
  " ",
);
const FINE_TUNE = 'fine_tune = "sentence-transformers/all-MiniLM-L6-v2"';
const PRETRAINED = 'pretrained_encoder = "distilbert/distilbert-base-uncased"';
/** ft-match does best on CEBaB's development pairs with one epoch and 100 matches. The paper takes three matches. */
const EPOCHS = "epochs = 1";
const MATCHES = [100, 3];

/**
 * @param {string} title
 * @param {import("../lib/audits.mjs").Finding[]} findings
 */
function print(title, findings) {
  const subjects = (/** @type {string} */ metric) =>
    findings.filter((row) => row.metric === metric).map((row) => String(row.subject));
  const row = (/** @type {string} */ subject) => [
    subjects("stand_in").includes(subject) ? `${subject} (stand-in)` : subject,
    ...METRICS.map((metric) => figure(findings, { subject, metric }, 3)),
    ...["error_difference", "order_difference"].map((metric) =>
      figure(findings, { subject: "propagate", metric, versus: subject }, 3),
    ),
  ];
  console.log(`\n## ${title}\n`);
  const header = ["Method", ...METRICS, "propagate's error less it", "propagate's order less it"];
  printTable([header, ...subjects("global_order_faithfulness").map(row)]);
  console.log(`\nThe model's accuracy: ${figure(findings, { metric: "accuracy" })}`);
}

/** @param {import("../bench.mjs").Context} context */
export default async function ({ whyso, scratch, shared, args }) {
  process.env.RAYON_NUM_THREADS = "2";
  // Runs into one project share its tuned encoders.
  const run = (/** @type {string} */ project, /** @type {string[]} */ ...keys) =>
    audit(whyso, join(scratch, project), `seed = 7\n[concepts]\n${keys.join("\n")}\n`)("findings");
  const methods = (/** @type {string[]} */ names) => `methods = ${JSON.stringify(names)}`;

  if (args.includes("--cebab")) {
    const pairs = `pairs = ${JSON.stringify(shared("data/cebab/CEBaB-v1.1.zip"))}`;
    const keys = [pairs, FINE_TUNE, EPOCHS, PRETRAINED, 'model = "fine-tuned"', methods(METHODS)];
    for (const matches of MATCHES) print(`CEBaB, ${matches} matches`, run("cebab", ...keys, `matches = ${matches}`));
    print("CEBaB, with the built-in network", run("network", pairs, methods(["propagate", "group-mean"])));
    return;
  }
  for (const world of ["cv", "violence", "disease"]) {
    const start = performance.now();
    const findings = run(world, `world = "${world}"`);
    const seconds = (performance.now() - start) / 1000;
    const verdict = seconds < TARGET_SECONDS ? "met" : "missed";
    print(`${world}: ${seconds.toFixed(1)} s on two threads (target: under ${TARGET_SECONDS} s, ${verdict})`, findings);
    const truths = findings.filter(({ metric }) => metric === "true_sensitivity");
    console.log(`True sensitivity: ${truths.map((row) => `${row.subject} ${row.estimate?.toFixed(3)}`).join(", ")}`);
  }
}
