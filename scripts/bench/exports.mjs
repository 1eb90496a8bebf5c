// `npm run bench -- exports [USERS]`: the memory that exports take, for an audit of 600 simulated users and of
// that many (by default ten times as many).

import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { printTable } from "../lib/audits.mjs";
import { measure, writeFilms, writeRatings } from "../lib/load.mjs";
import { Stop } from "../lib/shell.mjs";

const USUAL = 600;
const ITEMS = 500;
const MOST_MEGABYTES = 200;
const CHECK = `[faithfulness]
methods = ["smallest", "accent", "cosine", "jaccard"]
narrators = ["rules", "planted-wrong-genre", "planted-same-for-all"]
`;

/** @param {{ whyso: string, python: string, scratch: string, args: string[] }} context */
export default async function ({ whyso, python, scratch, args }) {
  const most = Number(args[0] ?? 10 * USUAL);
  if (!(most > 0 && most % USUAL === 0)) throw new Stop(`USERS is a multiple of ${USUAL}.`, 2);
  const table = [["Users", "Table", "Format", "File", "Wall", "Peak memory"]];
  let peak = 0;
  writeFilms(join(scratch, "movies.csv"), ITEMS);
  for (const users of [USUAL, most]) {
    const [plan, project] = [join(scratch, "plan.toml"), join(scratch, `project-${users}`)];
    writeRatings(join(scratch, "ratings.csv"), (100_000 * users) / USUAL, ITEMS);
    const data = 'interactions = "ratings.csv"\nitems = "movies.csv"\nmin_rating = 4';
    writeFileSync(plan, `seed = 7\n[recommender]\n${data}\n${CHECK}`);
    console.error(`Auditing ${users} users`);
    measure(python, [whyso, "audit", plan, "--project", project]);
    for (const name of ["observations", "narratives"]) {
      for (const format of ["csv", "parquet"]) {
        const file = join(scratch, `${name}.${format}`);
        const { wall, megabytes } = measure(python, [whyso, "export", project, name, "-o", file]);
        const size = `${(statSync(file).size / 1e6).toFixed(1)} MB`;
        table.push([`${users}`, name, format, size, `${wall.toFixed(1)} s`, `${megabytes.toFixed(0)} MB`]);
        peak = Math.max(peak, megabytes);
      }
    }
  }
  printTable(table);
  console.log(`The target is under ${MOST_MEGABYTES} MB: ${peak < MOST_MEGABYTES ? "met" : "NOT MET"}.`);
}
