// Do two threads find removal sets as fast as two separate processes? Each way audits the same users,
// the processes as two shards of one thread each. The time that starting takes, found by auditing one
// user, is taken off both.

import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

import { movieLens, printTable } from "../lib/audits.mjs";

const USERS = 600;

/** @param {import("../bench.mjs").Context} context */
export default async function threads({ whyso, shared, scratch, args }) {
  const rounds = Number(args[0] ?? 5);
  for (const users of [1, USERS]) {
    const check = '[faithfulness]\nmethods = ["smallest"]\nnarrators = []\n';
    writeFileSync(join(scratch, `${users}.toml`), `${movieLens(shared)}users = ${users}\n${check}`);
  }
  let projects = 0;
  /**
   * The mean of the processes' seconds, which leaves out the time for which one waits for the other.
   * @param {number} users
   * @param {number} threads
   * @param {string[]} shards
   */
  async function seconds(users, threads, shards) {
    const [start, env] = [performance.now(), { ...process.env, RAYON_NUM_THREADS: String(threads) }];
    const run = async (/** @type {string} */ shard) => {
      const line = ["audit", `${users}.toml`, "--project", `p${projects++}`, "--shard", shard];
      await promisify(execFile)(whyso, line, { cwd: scratch, env });
      return (performance.now() - start) / 1000;
    };
    return (await Promise.all(shards.map(run))).reduce((sum, each) => sum + each) / shards.length;
  }

  /** @type {[string, number, string[], number[]][]} */
  const ways = [
    ["one thread", 1, ["0/1"], []],
    ["two threads", 2, ["0/1"], []],
    ["two processes", 1, ["0/2", "1/2"], []],
  ];
  for (let round = 0; round < rounds; round++) {
    for (const [, threads, shards, rates] of ways) {
      const starting = await seconds(1, threads, Array(shards.length).fill("0/1"));
      rates.push((USERS - 1) / ((await seconds(USERS, threads, shards)) - starting));
    }
  }
  const medians = ways.map(([, , , rates]) => rates.sort((a, b) => a - b)[rates.length >> 1]);
  printTable([
    ["Way", `Users a second (median of ${rounds})`, "Range", "Of two processes"],
    ...ways.map(([name, , , rates], at) => [
      name,
      medians[at].toFixed(0),
      `${rates[0].toFixed(0)} to ${rates[rates.length - 1].toFixed(0)}`,
      `${((100 * medians[at]) / medians[2]).toFixed(0)}%`,
    ]),
  ]);
}
