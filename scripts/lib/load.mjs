// Simulated ratings of any number, and what a command takes to get through them.

import { spawnSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";

export const GENRES = ["Action", "Comedy", "Crime", "Drama", "Horror", "Romance", "Sci-Fi", "Thriller"];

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
 * @param {string} python
 * @param {string[]} command
 * @returns {{ wall: number, cpu: number, megabytes: number }}
 */
export function measure(python, command) {
  const result = spawnSync(python, ["-c", MEASURE, ...command], { encoding: "utf8", maxBuffer: 1 << 28 });
  if (result.status !== 0)
    throw new Error(`${command.join(" ")} failed:\n${result.error ?? result.stderr.slice(-2_000)}`);
  return JSON.parse(result.stdout);
}

/**
 * Park and Miller's generator, with values between 0 and 1.
 * @param {number} seed
 * @returns {() => number}
 */
export function seeded(seed) {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/**
 * Rows of user, item, rating and time, with no pair twice. A few users rate very much, a few films
 * get most ratings, and each user likes one genre best.
 * @param {{ users: number, items: number, ratings: number, seed: number }} size
 * @returns {number[][]}
 */
export function simulatedRatings({ users, items, ratings, seed }) {
  const random = seeded(seed);
  /** @type {Set<number>[]} */
  const seen = Array.from({ length: users }, () => new Set());
  const rows = [];
  while (rows.length < ratings) {
    const user = Math.floor(100 * (1 + users / 100) ** random()) - 100;
    const item = Math.floor(items * random() ** 2.5);
    if (seen[user].has(item)) continue;
    seen[user].add(item);
    const taste = user % GENRES.length === item % GENRES.length ? 1 : 0;
    const rating = Math.min(5, Math.round(1.9 + taste + 1.6 * (random() + random())));
    rows.push([user + 1, item + 1, rating, 956_700_000 + Math.floor(random() * 9e7)]);
  }
  return rows.sort((one, other) => one[0] - other[0]);
}

/**
 * @param {string} file
 * @param {number} items
 */
export function writeFilms(file, items) {
  const film = (/** @type {unknown} */ _, /** @type {number} */ at) =>
    `${at + 1},Film ${at + 1} (${1950 + (at % 51)}),${GENRES[at % GENRES.length]}\n`;
  writeFileSync(file, `movieId,title,genres\n${Array.from({ length: items }, film).join("")}`);
}

/**
 * Writes ratings as CSV, for 600 users and 100,000 rows at a time, so that more rows are more users of the same kind.
 * @param {string} file
 * @param {number} ratings
 * @param {number} items
 */
export function writeRatings(file, ratings, items) {
  writeFileSync(file, "userId,movieId,rating,timestamp\n");
  for (let block = 0; block < ratings / 100_000; block++) {
    const rows = simulatedRatings({ users: 600, items, ratings: 100_000, seed: 7 + 7_919 * block });
    appendFileSync(file, rows.map(([user, ...rest]) => `${user + 600 * block},${rest.join(",")}\n`).join(""));
  }
}
