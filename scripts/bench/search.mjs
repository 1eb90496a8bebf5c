// The removal-set search on vae.onnx, beside the Python baseline in the same run: CPU time per user,
// the sizes of the sets, and an independent replay of every set. Then its queries on sasrec.onnx.

import { spawnSync } from "node:child_process";

/** Each program runs this many times, in turn, and its quickest run counts. */
const ROUNDS = 5;

/**
 * @typedef {{ user: string, method: string, target: string, status: string, removed: string[], optimal?: boolean,
 *   queries: number }} Case
 * @typedef {{ method: string, rule: string, ms_per_user: number, cases: Case[] }} Run
 */

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} [input] if given, a status of 1 is the program's verdict on it and not a failure
 */
function run(program, args, input) {
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: "1", OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const result = spawnSync(program, args, { input, env, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (result.error) throw result.error;
  if (result.status !== 0 && !(input && result.stdout)) throw new Error(`${program} failed:\n${result.stderr}`);
  return result;
}

/**
 * @param {RegExp} pattern
 * @param {string} text
 */
function figureIn(pattern, text) {
  const match = pattern.exec(text);
  if (!match) throw new Error(`Expected ${pattern} in:\n${text}`);
  return Number(match[1]);
}

/** @param {Case} answer */
const isFound = (answer) => answer.status === "found";

/** @param {Case} answer */
const setOf = (answer) => JSON.stringify([answer.user, answer.target, answer.status, [...answer.removed].sort()]);

/**
 * Compares two methods on the same users.
 * @param {Case[]} accent
 * @param {Case[]} smallest
 */
function compare(accent, smallest) {
  const pairs = accent.map((theirs, at) => ({ theirs, ours: smallest[at] })).filter(({ theirs }) => isFound(theirs));
  const both = pairs.filter(({ ours }) => isFound(ours));
  const ours = both.reduce((sum, pair) => sum + pair.ours.removed.length, 0);
  const theirs = both.reduce((sum, pair) => sum + pair.theirs.removed.length, 0);
  return { missed: pairs.length - both.length, ratio: ours / theirs };
}

/**
 * Prints a figure beside its target, and fails the run if it is missed.
 * @param {string} name
 * @param {number} value
 * @param {"at most" | "at least"} side
 * @param {number} target
 */
function report(name, value, side, target) {
  const met = side === "at most" ? value <= target : value >= target;
  const shown = Number.isInteger(value) ? String(value) : value.toFixed(3);
  console.log(`${name.padEnd(52)} ${shown.padStart(7)}   ${`${side} ${target}`.padEnd(14)} ${met ? "met" : "MISSED"}`);
  if (!met) process.exitCode = 1;
}

/** @param {{ shared: (path: string) => string, example: (name: string) => string, python: string }} context */
export default async function (context) {
  const files = [
    "data/ml-latest-small/ratings.csv",
    "models/recommenders/vae.onnx",
    "models/recommenders/item_ids.txt",
  ];
  const inputs = files.map((file) => context.shared(file));
  const tool = context.shared("tools/counterfactuals.py");
  const example = context.example("bench-search");

  const rounds = Array.from({ length: ROUNDS }, () => {
    const baseline = run(context.python, [tool, "baseline", ...inputs]);
    /** @type {Run[]} */
    const runs = JSON.parse(run(example, inputs).stdout).runs;
    return { baseline, runs };
  });
  /**
   * @param {string} method
   * @param {string} rule
   */
  const quickest = (method, rule) =>
    rounds
      .flatMap(({ runs }) => runs.filter((one) => one.method === method && one.rule === rule))
      .reduce((best, one) => (one.ms_per_user < best.ms_per_user ? one : best));
  const [accent, smallest] = [quickest("accent", "strict"), quickest("smallest", "strict")];
  const [paperAccent, paperSmallest] = [quickest("accent", "paper"), quickest("smallest", "paper")];
  const baselineTime = Math.min(...rounds.map(({ baseline }) => figureIn(/([\d.]+) ms of CPU/, baseline.stderr)));
  const baselineLines = rounds[0].baseline.stdout.trim().split("\n");
  const baselineSets = new Set(baselineLines.map((line) => setOf(JSON.parse(line))));

  // The replay knows only the strict rule.
  const lines = [...accent.cases, ...smallest.cases].map((answer) => JSON.stringify(answer));
  const replay = run(context.python, [tool, "check", ...inputs], lines.join("\n")).stdout;

  console.log(`${baselineSets.size} users; CPU per user, the quickest of ${ROUNDS} rounds`);
  console.log(`${"baseline, strict".padEnd(18)} ${baselineTime.toFixed(2)} ms`);
  for (const { method, rule, ms_per_user: time, cases } of [accent, smallest, paperAccent, paperSmallest]) {
    const [found, proved] = [cases.filter(isFound).length, cases.filter((answer) => answer.optimal).length];
    console.log(`${`${method}, ${rule}`.padEnd(18)} ${time.toFixed(2)} ms, ${found} found, ${proved} proved least`);
  }
  console.log();
  const [strict, paper] = [compare(accent.cases, smallest.cases), compare(paperAccent.cases, paperSmallest.cases)];
  const same = accent.cases.filter((answer) => baselineSets.has(setOf(answer))).length / baselineSets.size;
  report("smallest's speed over the baseline's", baselineTime / smallest.ms_per_user, "at least", 2);
  report("accent's speed over the baseline's", baselineTime / accent.ms_per_user, "at least", 1.5);
  report("share of accent's sets that are the baseline's", same, "at least", 0.98);
  report("users for whom accent succeeds and smallest fails", strict.missed + paper.missed, "at most", 0);
  report("smallest's size over accent's, strict rule", strict.ratio, "at most", 0.743);
  report("smallest's size over accent's, paper rule", paper.ratio, "at most", 0.65);
  report(
    `false sets of ${figureIn(/of (\d+) replayed/, replay)} replayed`,
    figureIn(/(\d+) false of/, replay),
    "at most",
    0,
  );

  const sasrec = [
    inputs[0],
    ...["sasrec.onnx", "item_ids_padded.txt"].map((file) => context.shared(`models/recommenders/${file}`)),
  ];
  /** @type {Run[]} */
  const [{ cases: theirs }, { cases: ours }] = JSON.parse(run(example, [...sasrec, "200", "strict"]).stdout).runs;
  const { missed, ratio } = compare(theirs, ours);
  const checked = run(context.python, [tool, "check", ...sasrec], ours.map((one) => JSON.stringify(one)).join("\n"));
  const queries = ours.reduce((sum, one) => sum + one.queries, 0) / ours.length;
  console.log(`\nsasrec.onnx, strict: smallest finds ${ours.filter(isFound).length}`);
  report("smallest's queries a user", queries, "at most", 170);
  report("smallest's size over accent's", ratio, "at most", 0.44);
  report("users for whom accent succeeds and smallest fails", missed, "at most", 0);
  report("false sets", figureIn(/(\d+) false of/, checked.stdout), "at most", 0);
}
