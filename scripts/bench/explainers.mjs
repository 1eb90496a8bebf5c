// The eight methods on one model: vae.onnx, for every user of ml-latest-small, under the strict rule.

import { join } from "node:path";

import { audit, figure, movieLens, printTable } from "../lib/audits.mjs";

const METHODS = ["smallest", "accent", "spinrec", "lxr", "shap", "lime", "cosine", "jaccard"];
const COLUMNS = { success: 2, size: 1, size_ratio: 2, share: 2, simple: 2, queries: 0 };

/** @param {import("../bench.mjs").Context} context */
export default async function ({ shared, whyso, scratch }) {
  const plan = `${movieLens(shared)}[faithfulness]\nmethods = ${JSON.stringify(METHODS)}\nnarrators = []\n`;
  const findings = audit(whyso, join(scratch, "eight"), plan)("findings");
  /** @param {string} subject */
  const row = (subject) =>
    Object.entries(COLUMNS).map(([metric, digits]) => figure(findings, { subject, metric }, digits));
  printTable([["method", ...Object.keys(COLUMNS)], ...METHODS.map((method) => [method, ...row(method)])]);
}
