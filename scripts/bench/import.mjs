// How long a million simulated ratings take to import, and how much memory their audit needs.
// `npm run bench -- import --no-audit` stops after the import.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { measure, simulatedRatings, writeFilms } from "../lib/load.mjs";

const USERS = 6_000;
const ITEMS = 3_400;
const RATINGS = 1_000_000;
const TARGET_SECONDS = 3;
const TARGET_MEGABYTES = 500;

/**
 * @param {string} what
 * @param {{ wall: number, cpu: number, megabytes: number }} used
 * @param {string} target
 * @param {boolean} met
 */
function show(what, { wall, cpu, megabytes }, target, met) {
  const figures = `${wall.toFixed(2)} s, ${cpu.toFixed(2)} s of CPU, ${megabytes.toFixed(0)} MB at most`;
  console.log(`${what.padEnd(22)}${figures.padEnd(46)}target: ${target}, ${met ? "met" : "NOT MET"}`);
}

/** @param {{ whyso: string, python: string, scratch: string, args: string[] }} context */
export default async function ({ whyso, python, scratch, args }) {
  const rows = simulatedRatings({ users: USERS, items: ITEMS, ratings: RATINGS, seed: 7 });
  const distinct = (/** @type {number} */ column) => new Set(rows.map((row) => row[column])).size;
  console.log(`${rows.length} simulated ratings by ${distinct(0)} users of ${distinct(1)} films`);

  for (const [name, separator, header] of [
    ["ratings.csv", ",", "userId,movieId,rating,timestamp\n"],
    ["ratings.dat", "::", ""],
  ]) {
    const file = join(scratch, name);
    writeFileSync(file, header + rows.map((row) => `${row.join(separator)}\n`).join(""));
    const used = measure(python, [whyso, "inspect", file, "--as", "interactions"]);
    show(`inspect ${name}`, used, `under ${TARGET_SECONDS} s`, used.wall < TARGET_SECONDS);
  }
  if (args.includes("--no-audit")) return;

  writeFilms(join(scratch, "movies.csv"), ITEMS);
  const plan = join(scratch, "plan.toml");
  const recommender = 'interactions = "ratings.csv"\nitems = "movies.csv"\nmin_rating = 4\nmodel = "ease"';
  writeFileSync(plan, `seed = 7\n\n[recommender]\n${recommender}\n\n[faithfulness]\n`);
  const used = measure(python, [whyso, "audit", plan, "--project", join(scratch, "project")]);
  show("audit of all users", used, `under ${TARGET_MEGABYTES} MB`, used.megabytes < TARGET_MEGABYTES);
}
