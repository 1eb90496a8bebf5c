// `cheapest` beside treecf's exact search, on simulated lenders with LightGBM models: the first 20 refused people,
// with the same free features and cost. treecf has ten seconds a person, and an environment in .tools/treecf.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { peerPython } from "../lib/peers.mjs";

const PACKAGES = ["treecf==0.3.2", "lightgbm==4.7.0", "scikit-learn", "onnxmltools", "packaging", "pandas"];
const PEOPLE = "20";

/** @typedef {{row: number, cost: number | null, optimal: boolean, cpu: number}} Result */

/**
 * @param {string} program
 * @param {string[]} args
 */
const output = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", env: { ...process.env, OMP_NUM_THREADS: "1" } });

/**
 * @param {string} lines
 * @returns {Result[]}
 */
const results = (lines) => JSON.parse(`[${lines.trim().split("\n").join(",")}]`);

/**
 * @param {Result[]} all
 * @param {"cost" | "cpu"} key
 */
const mean = (all, key) => all.reduce((sum, result) => sum + (result[key] ?? NaN), 0) / all.length;

/** @param {import("../bench.mjs").Context} context */
export default async function ({ shared, example, python: base, scratch }) {
  const [python, peer, ours] = [peerPython(base, "treecf", PACKAGES), shared("tools/recourse_peer.py"), example("lender")];
  const free = [...readFileSync(peer, "utf8").matchAll(/"(\w+)": "(up|down)"/g)].map(([, name, way]) => `${name}=${way}`);
  const { least } = JSON.parse(readFileSync(shared("reference/lender_least.json"), "utf8"));
  output(python, shared("tools/lender.py"), join(scratch, "large"), "--trees", "1000");
  const settings = [
    { trees: 200, count: 12, folder: shared("data/lender") },
    { trees: 200, count: 16, folder: shared("data/lender") },
    { trees: 1000, count: 12, folder: join(scratch, "large") },
  ];
  for (const setting of settings) {
    const { trees, count, folder } = setting;
    const whyso = results(output(ours, folder, PEOPLE, ...free.slice(0, count)));
    const treecf = results(output(python, peer, folder, "--people", PEOPLE, "--free", String(count)));
    console.log(`${trees} trees, ${count} free features`);
    for (const [name, all] of Object.entries({ whyso, treecf })) {
      const [proved, found] = [all.filter(({ optimal }) => optimal), all.filter(({ cost }) => cost !== null)];
      const [cost, cpu] = [mean(found, "cost").toFixed(3), mean(all, "cpu").toFixed(3)];
      console.log(`  ${name.padEnd(6)} ${found.length} found, ${proved.length} proved, mean cost ${cost}, ${cpu} CPU s a person`);
    }
    const quick = treecf.flatMap(({ cpu }, at) => (cpu < 1 ? [whyso[at].cpu / cpu] : []));
    console.log(`  CPU: ${(mean(whyso, "cpu") / mean(treecf, "cpu")).toFixed(3)} of treecf's`);
    console.log(`  for the ${quick.length} whom it takes under a second: at most ${Math.max(...quick).toFixed(3)}`);
    const gaps = whyso.map(({ row, cost }) => Math.abs((cost ?? NaN) - least[row]));
    if (setting === settings[0]) console.log(`  costs differ from HiGHS's by at most ${Math.max(...gaps).toExponential(1)}`);
  }
}
