// All eight methods for 256 users on two threads: on a VAE over generated data of MovieLens-1M's
// size, and on EASE over MovieTweetings.

import { execFileSync } from "node:child_process";

/** @typedef {{seconds: number, cpu_seconds: number | null}} Took */

/**
 * @typedef {object} Figures
 * @property {string} model
 * @property {number} users
 * @property {number} items
 * @property {number} mean_history
 * @property {number} longest_history
 * @property {number} explained
 * @property {Took} fitting
 * @property {Took} lxr_training
 * @property {Took} all
 * @property {{method: string, success: number, size: number | null, queries: number, took: Took}[]} methods
 */

/** @param {Took} took */
function inWords({ seconds, cpu_seconds: cpu }) {
  return `${seconds.toFixed(1)} s` + (cpu === null ? "" : ` (${cpu.toFixed(1)} s of CPU)`);
}

/**
 * Prints the table of one run, and gives the seconds that all methods took.
 * @param {string} data
 * @param {string} program
 * @param {string[]} args
 */
function measure(data, program, args) {
  /** @type {Figures} */
  const figures = JSON.parse(execFileSync(program, args, { encoding: "utf8" }));
  const histories = `${figures.mean_history.toFixed(0)} items a user, at most ${figures.longest_history}`;
  console.log(`${figures.model} on ${data}: ${figures.users} users, ${figures.items} items, ${histories}`);
  const rows = figures.methods.map(({ method, success, size, queries, took }) => [
    method,
    success.toFixed(2),
    size?.toFixed(2) ?? "-",
    queries.toFixed(0),
    took.seconds.toFixed(2),
  ]);
  for (const row of [["method", "success", "size", "queries", "seconds"], ...rows])
    console.log(row.map((cell) => cell.padStart(10)).join(""));
  const [fitting, lxr] = [figures.fitting, figures.lxr_training].map(inWords);
  console.log(`  training, counted apart: the model ${fitting}, lxr ${lxr}`);
  console.log(`  all methods for ${figures.explained} users: ${inWords(figures.all)}`);
  return figures.all.seconds;
}

/** @param {import("../bench.mjs").Context} context */
export default async function (context) {
  const program = context.example("bench-methods");
  const seconds = measure("generated data", program, []);
  console.log(`  target: under 60 s, ${seconds < 60 ? "met" : "missed"}`);
  console.log("  The users are simulated and the VAE has had few epochs, so only the times carry over.\n");
  measure("MovieTweetings, every rating", program, [
    context.shared("data/movietweetings-100k/ratings.dat"),
    "0",
    "ease",
  ]);
}
