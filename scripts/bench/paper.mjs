// The table of Cahlik, Mohammadi, Alves, Kordik and Zangerle (2026), beside its published figures, from a copy of
// MovieLens-1M or another MovieLens folder. docs/faithfulness.md has the options.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { audit, figure, printTable } from "../lib/audits.mjs";
import { Stop } from "../lib/shell.mjs";

const USAGE =
  "Usage: npm run bench -- paper FOLDER [--users N] [--keep FOLDER] [--url URL] [--narrator MODEL]... [--judge MODEL|FOLDER]";
const LAYOUTS = [
  { ratings: "ratings.dat", items: "movies.dat", separator: "::", header: 0 },
  { ratings: "ratings.csv", items: "movies.csv", separator: ",", header: 1 },
];

const SETS = { success: 2, size: 2, simple: 2 };
/** Those three, under the paper's rule. */
const PUBLISHED = {
  jaccard: [0.95, 16.38, 0.02],
  cosine: [0.96, 16.2, 0.02],
  lime: [0.84, 18.52, 0.01],
  shap: [0.76, 20.83, 0.01],
  accent: [0.99, 10.36, 0.07],
  lxr: [0.93, 15.91, 0.0],
  spinrec: [1.0, 12.25, 0.05],
};
const METHODS = Object.keys(PUBLISHED);
/** The range over the paper's narrators. */
const NARRATIVES = { correctness: "0.29 to 0.52", informativeness: "0.07 to 0.22", linguistic_quality: "0.59 to 0.91" };

/**
 * Ratings of 4 and up, less users and films with under two, until none is left. That is the filter of LXR (Barkan and
 * others 2024), which gives the paper's 6,037 users and 3,381 films.
 * @param {string[][]} rows user, film and rating first
 */
function filtered(rows) {
  let kept = rows.filter((row) => Number(row[2]) >= 4);
  for (;;) {
    const [users, films] = [0, 1].map((column) => {
      const counts = new Map();
      for (const row of kept) counts.set(row[column], (counts.get(row[column]) ?? 0) + 1);
      return counts;
    });
    const next = kept.filter(([user, film]) => users.get(user) > 1 && films.get(film) > 1);
    if (next.length === kept.length) return { kept, users: users.size, films: films.size };
    kept = next;
  }
}

/**
 * Writes the filtered ratings into `work`, in their own format.
 * @param {string} folder
 * @param {string} work
 */
function prepare(folder, work) {
  const layout = LAYOUTS.find(({ ratings, items }) => [ratings, items].every((name) => existsSync(join(folder, name))));
  if (layout === undefined) {
    throw new Stop(
      `${folder} has neither ratings.dat and movies.dat, nor ratings.csv and movies.csv.\n` +
        "Name the unpacked folder. `whyso data get ml-1m` fetches it.",
      2,
    );
  }
  const lines = readFileSync(join(folder, layout.ratings), "latin1").trimEnd().split(/\r?\n/);
  const rows = lines.slice(layout.header).map((line) => line.split(layout.separator));
  const odd = rows.findIndex((row) => row.length !== 4 || Number.isNaN(Number.parseFloat(row[2])));
  if (odd >= 0) {
    const where = `Line ${odd + layout.header + 1} of ${layout.ratings}`;
    throw new Stop(`${where} is not a user, a film, a rating and a time.\nUse the file as it was published.`, 2);
  }
  const { kept, users, films } = filtered(rows);
  if (kept.length === 0) throw new Stop("The filter leaves no rating.\nUse the file as it was published.", 2);
  const interactions = join(work, `filtered-${layout.ratings}`);
  const written = [...lines.slice(0, layout.header), ...kept.map((row) => row.join(layout.separator)), ""];
  mkdirSync(work, { recursive: true });
  writeFileSync(interactions, written.join("\n"), "latin1");
  return { interactions, items: join(folder, layout.items), users, films, ratings: kept.length };
}

/** @param {string[]} args */
function options(args) {
  const text = /** @type {const} */ ({ type: "string" });
  try {
    const known = { users: text, keep: text, url: text, judge: text, narrator: { ...text, multiple: true } };
    const { values, positionals } = parseArgs({ args, options: known, allowPositionals: true });
    if (positionals.length !== 1) throw new Error("Name one folder.");
    if (!/^[1-9]\d*$/.test(values.users ?? "1")) throw new Error("--users takes a whole number above 0.");
    return { ...values, narrator: [values.narrator ?? []].flat(), folder: positionals[0] };
  } catch (error) {
    throw new Stop(`${/** @type {Error} */ (error).message}\n${USAGE}`, 2);
  }
}

/** @param {Record<string, unknown>} keys those without a value are left out */
const toml = (keys) =>
  Object.entries(keys)
    .flatMap(([key, value]) => (value === undefined ? [] : [`${key} = ${JSON.stringify(value)}\n`]))
    .join("");

/** @param {Pick<import("../bench.mjs").Context, "whyso" | "scratch" | "args">} context */
export default async function ({ whyso, scratch, args }) {
  const { folder, users, keep, url, judge, narrator } = options(args);
  // npm runs scripts in the checkout, wherever it was called.
  const path = (/** @type {string} */ given) => resolve(process.env.INIT_CWD ?? "", given);
  const isTrained = judge !== undefined && existsSync(path(judge));
  const models = [...new Set([...narrator, ...(judge === undefined || isTrained ? [] : [judge])])];
  if (models.length > 0 && url === undefined) throw new Stop(`Name the server of ${models[0]} with --url.`, 2);
  const named = (/** @type {string} */ model) => model.replace(/[^\w-]/g, "-");
  const narrators = ["rules", ...narrator.map(named)];
  const grader = judge === undefined ? "rules" : isTrained ? path(judge) : named(judge);

  const work = keep === undefined ? scratch : path(keep);
  const data = prepare(path(folder), work);
  const { interactions, items } = data;
  const common = [
    "seed = 7\n[recommender]\n",
    toml({ interactions, items, model: "vae", users: users && Number(users) }),
    `[recommender.vae]\n${toml({ hidden: 512, latent: 128 })}`,
    ...models.map((model) => `[llm.${named(model)}]\n${toml({ url, model })}`),
    `[faithfulness]\n${toml({ methods: METHODS, top_k: 5, max_removals: 50 })}`,
  ].join("");
  // In one project, the VAE and LXR are trained once.
  const [strict, paper] = [
    { rule: "strict", narrators: [] },
    { rule: "paper", narrators, judge: grader },
  ].map((keys) => audit(whyso, join(work, "project"), common + toml(keys))("findings"));

  const count = (/** @type {number} */ number) => number.toLocaleString("en");
  console.log(`${count(data.users)} users, ${count(data.films)} films and ${count(data.ratings)} ratings are left.`);
  if (data.users !== 6037 || data.films !== 3381)
    console.log("The paper has 6,037 users and 3,381 films, so its figures are for other data.");
  console.log(`\nRemoval sets${users ? `, for a sample of ${users}` : ""}\n`);
  const sets = Object.entries(PUBLISHED).flatMap(([subject, published]) => [
    [subject, "published", ...published.map((value) => value.toFixed(2))],
    ...Object.entries({ "paper's rule": paper, "strict rule": strict }).map(([rule, findings]) => [
      "",
      rule,
      ...Object.entries(SETS).map(([metric, digits]) => figure(findings, { subject, metric }, digits)),
    ]),
  ]);
  printTable([["method", "", ...Object.keys(SETS)], ...sets]);

  console.log(`\nNarratives of the sets under the paper's rule, judged by ${judge ?? "rules"}\n`);
  const metrics = Object.keys(NARRATIVES);
  /** @type {(subject: string, method: string) => string[]} */
  const narrated = (subject, method) => {
    const own = paper.filter((row) => row.subject === subject && row.method === method && row.group === null);
    const counted = own.find(({ metric }) => metric === "correctness");
    const figures = [...metrics, "informativeness_null"].map((metric) => figure(own, { metric }));
    return [subject, method, `${counted?.scored}, ${counted?.unscored}`, ...figures];
  };
  printTable([
    ["narrator", "method", "scored, unscored", ...metrics, "informativeness by chance"],
    ["published", "", "", ...Object.values(NARRATIVES), ""],
    ...narrators.flatMap((subject) => METHODS.map((method) => narrated(subject, method))),
  ]);
  console.log("\n`rules` stands in for the paper's language models, and maximises the fit that the rules judge gives.");
  return { data, strict, paper };
}
