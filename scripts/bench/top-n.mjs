// `smallest` through an endpoint that gives only the top 100 of vae.onnx, beside the file itself, with an
// independent replay of every set. The argument is the number of users, 200 if left out.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

import { audit, movieLens, printTable } from "../lib/audits.mjs";

/** @typedef {{ status: string, removed: string[], queries: number }} Case */

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {{ shared: (path: string) => string, whyso: string, python: string, scratch: string, args: string[] }} context */
export default async function ({ shared, whyso, python, scratch, args }) {
  const files = [
    "data/ml-latest-small/ratings.csv",
    "models/recommenders/vae.onnx",
    "models/recommenders/item_ids.txt",
  ];
  const inputs = files.map((file) => shared(file));
  const users = Array.from({ length: Number(args[0] ?? 200) }, (_, at) => at + 1);
  /**
   * @param {string} name
   * @param {string} model
   * @returns {Case[]}
   */
  const sets = (name, model) => {
    const check = `users = [${users.join(", ")}]\n[faithfulness]\nmethods = ["smallest"]\nnarrators = []\n`;
    return audit(whyso, join(scratch, name), movieLens(shared, model) + check)("removals");
  };
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: "1", OPENBLAS_NUM_THREADS: "1" };
  const script = join(import.meta.dirname, "top_server.py");
  const server = spawn(python, [script, ...inputs.slice(1)], { env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const url = String((await once(server.stdout, "data"))[0]).trim();
    const ofFile = sets("file", "vae.onnx");
    const rows = ["scores", "order"].map((form) => {
      const cases = sets(form, `${url}/${form}`);
      const pairs = ofFile.map((file, at) => [file, cases[at]]).filter(([file]) => file.status === "found");
      const both = pairs.filter(([, served]) => served.status === "found");
      const [theirs, ours] = [0, 1].map((side) => sum(both.map((pair) => pair[side].removed.length)));
      const input = cases.map((one) => JSON.stringify(one)).join("\n");
      const tool = [shared("tools/counterfactuals.py"), "check", ...inputs];
      const replay = spawnSync(python, tool, { input, env, encoding: "utf8" });
      const isShort = both.length < 0.9 * pairs.length || ours > 1.15 * theirs;
      if (replay.status !== 0 || (form === "scores" && isShort)) process.exitCode = 1;
      const queries = sum(cases.map((one) => one.queries)) / cases.length;
      const verdict = replay.stdout.trim().split("\n").pop() || replay.stderr;
      return [form, `${both.length} of ${pairs.length}`, (ours / theirs).toFixed(3), queries.toFixed(0), verdict];
    });
    printTable([["The list gives", "Found of the file's", "Size over the file's", "Queries", "Replay"], ...rows]);
  } finally {
    server.kill();
  }
}
