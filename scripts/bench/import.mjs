// How long a million simulated ratings take to import, and how much memory their audit needs.
// `npm run bench -- import --no-audit` stops after the import.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const USERS = 6_000;
const ITEMS = 3_400;
const RATINGS = 1_000_000;
const GENRES = ["Action", "Comedy", "Crime", "Drama", "Horror", "Romance", "Sci-Fi", "Thriller"];
const TARGET_SECONDS = 3;
const TARGET_MEGABYTES = 500;

// Node cannot ask what a child process used, so Python starts it.
const MEASURE = `
import json, resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
wall = time.perf_counter() - start
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"wall": wall, "cpu": used.ru_utime + used.ru_stime, "megabytes": peak / 1e6}))
sys.exit(status)
`;

/**
 * Park and Miller's generator, with values between 0 and 1.
 * @param {number} seed
 * @returns {() => number}
 */
function seeded(seed) {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/**
 * Rows of user, item, rating and time, with no pair twice. A few users rate very much, a few films
 * get most ratings, and each user likes one genre best.
 * @returns {number[][]}
 */
function simulatedRatings() {
  const random = seeded(7);
  /** @type {Set<number>[]} */
  const seen = Array.from({ length: USERS }, () => new Set());
  const rows = [];
  while (rows.length < RATINGS) {
    const user = Math.floor(100 * (1 + USERS / 100) ** random()) - 100;
    const item = Math.floor(ITEMS * random() ** 2.5);
    if (seen[user].has(item)) continue;
    seen[user].add(item);
    const taste = user % GENRES.length === item % GENRES.length ? 1 : 0;
    const rating = Math.min(5, Math.round(1.9 + taste + 1.6 * (random() + random())));
    rows.push([user + 1, item + 1, rating, 956_700_000 + Math.floor(random() * 9e7)]);
  }
  return rows.sort((one, other) => one[0] - other[0]);
}

/**
 * @param {string} python
 * @param {string[]} command
 * @returns {{ wall: number, cpu: number, megabytes: number }}
 */
function measure(python, command) {
  const result = spawnSync(python, ["-c", MEASURE, ...command], { encoding: "utf8", maxBuffer: 1 << 28 });
  if (result.status !== 0)
    throw new Error(`${command.join(" ")} failed:\n${result.error ?? result.stderr.slice(-2_000)}`);
  return JSON.parse(result.stdout);
}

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
  const rows = simulatedRatings();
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

  const films = Array.from({ length: ITEMS }, (_, at) => {
    return `${at + 1},Film ${at + 1} (${1950 + (at % 51)}),${GENRES[at % GENRES.length]}\n`;
  });
  writeFileSync(join(scratch, "movies.csv"), `movieId,title,genres\n${films.join("")}`);
  const plan = join(scratch, "plan.toml");
  const recommender = 'interactions = "ratings.csv"\nitems = "movies.csv"\nmin_rating = 4\nmodel = "ease"';
  writeFileSync(plan, `seed = 7\n\n[recommender]\n${recommender}\n\n[faithfulness]\n`);
  const used = measure(python, [whyso, "audit", plan, "--project", join(scratch, "project")]);
  show("audit of all users", used, `under ${TARGET_MEGABYTES} MB`, used.megabytes < TARGET_MEGABYTES);
}
