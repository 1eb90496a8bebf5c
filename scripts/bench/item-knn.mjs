// The peak memory of auditing 200 users with item-kNN, on a million simulated ratings of 50,000 items.

import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { measure, writeFilms, writeRatings } from "../lib/load.mjs";

const ITEMS = 50_000;
const MOST_MEGABYTES = 1_000;

/** @param {{ whyso: string, python: string, scratch: string }} context */
export default async function ({ whyso, python, scratch }) {
  const [ratings, plan, project] = ["ratings.csv", "plan.toml", "project"].map((name) => join(scratch, name));
  writeFilms(join(scratch, "movies.csv"), ITEMS);
  writeRatings(ratings, 1e6, ITEMS);
  // Every item is liked at least once, so that the model has them all.
  appendFileSync(ratings, Array.from({ length: ITEMS }, (_, at) => `${(at % 5000) + 1},${at + 1},5,1\n`).join(""));
  const data = 'interactions = "ratings.csv"\nitems = "movies.csv"';
  writeFileSync(plan, `seed = 7\n[recommender]\n${data}\nmodel = "item-knn"\nusers = 200\n[faithfulness]\n`);
  const { cpu, megabytes } = measure(python, [whyso, "audit", plan, "--project", project]);
  const rows = execFileSync(whyso, ["export", project, "removals"], { encoding: "utf8" }).trim().split("\n");
  const proved = rows.map((line) => JSON.parse(line)).filter((row) => row.method === "smallest" && row.optimal).length;
  console.log(
    `${megabytes.toFixed(0)} MB at the peak, ${cpu.toFixed(1)} s of CPU, ${proved} of 200 sets proved least.`,
  );
  if (megabytes >= MOST_MEGABYTES) process.exitCode = 1;
}
