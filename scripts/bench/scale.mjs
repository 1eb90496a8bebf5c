// `npm run bench -- scale [INTERACTIONS]`: how time and memory grow from a tenth of that many simulated
// ratings to all (by default ten million), and an audit of an ONNX model with 100,000 items.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { printTable } from "../lib/audits.mjs";
import { Stop } from "../lib/shell.mjs";
import { GENRES, measure, seeded, writeFilms, writeRatings } from "../lib/load.mjs";

const ITEMS = 3_400;
const LARGE_CATALOGUE = 100_000;
const FACTORS = 64;
const MOST_GROWTH = 12;
const MOST_MEGABYTES = 2_000;

/** @param {number} value */
function varint(value) {
  const bytes = [];
  for (; value > 127; value >>>= 7) bytes.push(128 | (value & 127));
  return Buffer.from([...bytes, value]);
}

/**
 * A protocol buffer, from its fields' numbers and values.
 * @param {[number, number | string | Buffer][]} fields
 */
function message(...fields) {
  const encoded = fields.flatMap(([tag, value]) =>
    typeof value === "number"
      ? [varint(8 * tag), varint(value)]
      : [varint(8 * tag + 2), varint(Buffer.byteLength(value)), Buffer.from(value)],
  );
  return Buffer.concat(encoded);
}

/** An untrained ONNX model, scores = tanh(history × factors) × factorsᵀ, whose factors are noise and a film's genre. */
function factorModel() {
  const random = seeded(7);
  const weight = (/** @type {unknown} */ _, /** @type {number} */ at) =>
    0.1 * (random() - 0.5) + (at % FACTORS === Math.floor(at / FACTORS) % GENRES.length ? 0.05 : 0);
  const weights = Buffer.from(Float32Array.from({ length: LARGE_CATALOGUE * FACTORS }, weight).buffer);
  const shape = message([1, message([2, "batch"])], [1, message([1, LARGE_CATALOGUE])]);
  const port = (/** @type {string} */ name) => message([1, name], [2, message([1, message([1, 1], [2, shape])])]);
  const transposed = message([1, "transB"], [3, 1], [20, 2]);
  const graph = message(
    [1, message([1, "history"], [1, "factors"], [2, "sum"], [4, "MatMul"])],
    [1, message([1, "sum"], [2, "taste"], [4, "Tanh"])],
    [1, message([1, "taste"], [1, "factors"], [2, "scores"], [4, "Gemm"], [5, transposed])],
    [2, "factors"],
    [5, message([1, LARGE_CATALOGUE], [1, FACTORS], [2, 1], [8, "factors"], [9, weights])],
    [11, port("history")],
    [12, port("scores")],
  );
  return message([1, 8], [7, graph], [8, message([2, 17])]);
}

/** @param {{ whyso: string, python: string, scratch: string, args: string[] }} context */
export default async function ({ whyso, python, scratch, args }) {
  const most = Number(args[0] ?? 1e7);
  if (!(most >= 1e6 && most % 1e6 === 0)) throw new Stop("INTERACTIONS is a whole number of millions.", 2);
  const [ratings, count] = [join(scratch, "ratings.csv"), (/** @type {number} */ n) => n.toLocaleString("en")];
  const table = [["What", "Wall", "CPU", "Peak memory"]];
  const step = (/** @type {string} */ what, /** @type {string[]} */ ...command) => {
    console.error(what);
    const used = measure(python, [whyso, ...command]);
    table.push([what, `${used.wall.toFixed(1)} s`, `${used.cpu.toFixed(1)} s`, `${used.megabytes.toFixed(0)} MB`]);
    return used;
  };
  const audit = (/** @type {string} */ what, /** @type {number} */ users, /** @type {string} */ model) => {
    const [plan, project] = [join(scratch, "plan.toml"), join(scratch, `project-${table.length}`)];
    const data = 'interactions = "ratings.csv"\nitems = "movies.csv"\nmin_rating = 4';
    writeFileSync(plan, `seed = 7\n[recommender]\n${data}\nusers = ${users}\n${model}\n[faithfulness]\n`);
    return { ...step(`audit ${count(users)} users, ${what}`, "audit", plan, "--project", project), project };
  };

  // The sample is the same at both sizes: 1,000 users in the full benchmark.
  const users = Math.min(1_000, most / 10_000);
  writeFilms(join(scratch, "movies.csv"), ITEMS);
  const [small, large] = [most / 10, most].map((size) => {
    writeRatings(ratings, size, ITEMS);
    return {
      import: step(`inspect ${count(size)} interactions`, "inspect", ratings, "--as", "interactions"),
      audit: audit(`${count(size)} interactions, EASE`, users, 'model = "ease"'),
    };
  });

  writeFilms(join(scratch, "movies.csv"), LARGE_CATALOGUE);
  writeRatings(ratings, most / 10, LARGE_CATALOGUE);
  writeFileSync(join(scratch, "model.onnx"), factorModel());
  writeFileSync(join(scratch, "ids.txt"), Array.from({ length: LARGE_CATALOGUE }, (_, at) => at + 1).join("\n"));
  const { project } = audit(
    `${count(LARGE_CATALOGUE)} items, ONNX`,
    users / 5,
    'model = "model.onnx"\nitem_ids = "ids.txt"',
  );
  const removals = execFileSync(whyso, ["export", project, "removals"], { encoding: "utf8" }).trim().split("\n");
  const found = removals.filter((line) => JSON.parse(line).status === "found").length;

  printTable(table);
  const verdict = (/** @type {boolean} */ met) => (met ? "met" : "NOT MET");
  for (const name of /** @type {const} */ (["import", "audit"])) {
    const growth = /** @type {const} */ (["wall", "cpu", "megabytes"]).map(
      (key) => large[name][key] / small[name][key],
    );
    const [wall, cpu, memory] = growth.map((fold) => `${fold.toFixed(1)}-fold`);
    const met = verdict(Math.max(...growth) <= MOST_GROWTH);
    console.log(
      `The ${name} grows ${wall} in time, ${cpu} in CPU and ${memory} in memory. Target: ${MOST_GROWTH}-fold, ${met}.`,
    );
  }
  console.log(
    `The larger audit's target is under ${MOST_MEGABYTES} MB: ${verdict(large.audit.megabytes < MOST_MEGABYTES)}.`,
  );
  console.log(`On the ONNX model, ${found} of ${removals.length} searches found a removal set.`);
}
