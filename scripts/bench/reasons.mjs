// The reasons check. `cpu`: the lender's five systems, beside tools/reasons.py. `scale`: many logged showings.
// `wordings`: how the rules read wordings that they were not written for. `reader`: an encoder against `cited`.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { measure, seeded } from "../lib/load.mjs";
import { CITATIONS, LETTERS } from "../lib/wordings.mjs";

/** @typedef {import("../bench.mjs").Context} Context */

/** @param {string} text */
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/**
 * Writes a plan, and gives the command that audits it.
 * @param {Context} context
 * @param {string} name
 * @param {string} plan
 */
function audit({ whyso, scratch }, name, plan) {
  writeFileSync(join(scratch, `${name}.toml`), plan);
  return [whyso, "audit", join(scratch, `${name}.toml`), "--project", join(scratch, name)];
}

/**
 * @param {Context} context
 * @param {string[]} words
 * @returns {any[]}
 */
function rows({ whyso }, ...words) {
  const text = execFileSync(whyso, words, { encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "ignore"] });
  return text.trim().split("\n").map((line) => JSON.parse(line));
}

/** @param {Context} context */
const lender = ({ shared }) =>
  `[[reasons]]\ntable = '${shared("data/lender/applicants.csv")}'\nmodel = '${shared("data/lender/model.onnx")}'\nid = 'id'\n` +
  `ignore = ['sex', 'score']\nwanted = '1'\nthreshold = 0.8\ndictionary = '${shared("data/lender/dictionary.csv")}'\n`;

/** @param {Context} context */
const movieLens = ({ shared }) =>
  `[recommender]\ninteractions = '${shared("data/ml-latest-small/ratings.csv")}'\n` +
  `items = '${shared("data/ml-latest-small/movies.csv")}'\nmin_rating = 4\nmin_item_users = 5\n`;

/** @param {Context} context */
function cpu(context) {
  const { shared, python } = context;
  const systems = ["honest", "boilerplate", "shuffled", "random", "hides_card_use"];
  const shown = systems.map((name) => `shown.${name} = '${shared(`data/lender/reasons_${name}.csv`)}'\n`).join("");
  const ours = measure(python, audit(context, "lender", lender(context) + shown)).cpu;
  const theirs = measure(python, [python, shared("tools/reasons.py"), "lender", shared("data/lender")]).cpu;
  console.log(`${ours.toFixed(1)} s of CPU, against ${theirs.toFixed(1)} s: ${(ours / theirs).toFixed(2)} (target: 0.2)`);
}

/**
 * Each user's liked films, with their titles.
 * @param {Context} context
 */
function histories(context) {
  const films = rows(context, "inspect", context.shared("data/ml-latest-small/movies.csv"), "--as", "items");
  const titles = new Map(films.map(({ id, title }) => [id, title]));
  /** @type {Map<string, { id: string, title: string }[]>} */
  const liked = new Map();
  const fans = new Map();
  for (const line of readFileSync(context.shared("data/ml-latest-small/ratings.csv"), "utf8").trim().split("\n")) {
    const [user = "", id = "", rating] = line.split(",");
    if (!(Number(rating) >= 4)) continue;
    liked.set(user, [...(liked.get(user) ?? []), { id, title: titles.get(id) }]);
    fans.set(id, (fans.get(id) ?? 0) + 1);
  }
  const known = (/** @type {{ id: string }} */ { id }) => fans.get(id) >= 5;
  const users = [...liked].map(([user, own]) => ({ user, films: own.filter(known) })).filter(({ films }) => films.length > 1);
  return { users, items: films.filter(known).map(({ id }) => id) };
}

/** @param {Context} context */
function scale(context) {
  const { users, items } = histories(context);
  for (const showings of [10_000, 100_000]) {
    const random = seeded(1);
    const lines = Array.from({ length: showings }, (_, at) => {
      const { user, films } = users[at % users.length];
      const text = `Because you watched ${films[Math.floor(random() * films.length)].title}`;
      return `${user},${items[Math.floor(at / users.length)]},${quoted(text)}\n`;
    });
    const log = join(context.scratch, `${showings}.csv`);
    writeFileSync(log, `user,item,text\n${lines.join("")}`);
    const used = measure(context.python, audit(context, `p${showings}`, `${movieLens(context)}[[reasons]]\nshown.app = '${log}'`));
    console.log(`${showings} showings: ${used.cpu.toFixed(1)} s of CPU, ${used.megabytes.toFixed(0)} MB`);
  }
}

/**
 * @param {Context} context
 * @param {string} name
 * @param {string} plan
 * @param {string} header
 * @param {{ id: string, cells: string, text: string, named: string[] }[]} cases
 */
function read(context, name, plan, header, cases) {
  const log = join(context.scratch, `${name}.csv`);
  writeFileSync(log, `${header},text\n${cases.map(({ cells, text }) => `${cells},${quoted(text)}\n`).join("")}`);
  measure(context.python, audit(context, name, `${plan}shown.own = '${log}'`));
  const found = new Map(rows(context, "export", join(context.scratch, name), "reasons").map((row) => [row.id, row]));
  const readable = cases.filter(({ id }) => found.get(id).read_by);
  const wrong = readable.filter(({ id, named }) => `${found.get(id).named.toSorted()}` !== `${named.toSorted()}` || found.get(id).invented.length > 0);
  const share = (/** @type {unknown[]} */ some) => `${((100 * some.length) / cases.length).toFixed(1)}%`;
  console.log(`${name}: of ${cases.length}, ${share(readable)} are read, and ${share(wrong)} wrongly`);
  for (const { id, text } of wrong.slice(0, 5)) console.log(`  ${JSON.stringify(text)}: ${found.get(id).named}`);
}

/** @param {Context} context */
function wordings(context) {
  const random = seeded(2);
  /** @type {<T>(list: T[]) => [T, T]} */
  const two = (list) => {
    const at = Math.floor(random() * list.length);
    return [list[at], list[(at + 1 + Math.floor(random() * (list.length - 1))) % list.length]];
  };
  /** @type {(wording: string, names: string[], keys: string[]) => { text: string, named: string[] }} */
  const fill = (wording, names, keys) => ({
    text: wording.replace(/\{!?([12])\}/g, (_, number) => names[number - 1]),
    named: keys.filter((_, at) => wording.includes(`{${at + 1}}`)),
  });
  const { users, items } = histories(context);
  const undated = (/** @type {string} */ title) => title.replace(/ \(.*\)\s*$/, "").replace(/^(.*), (The|An?)$/, "$2 $1");
  /** @type {((title: string) => string)[]} */
  const spellings = [(title) => title, undated, (title) => `“${undated(title)}”`, (title) => undated(title).toLowerCase()];
  const citations = users.map(({ user, films }, at) => {
    const [pair, item] = [two(films), items.find((id) => films.every((film) => film.id !== id))];
    const spell = spellings[Math.floor(at / CITATIONS.length) % spellings.length];
    return { id: `${user}:${item}`, cells: `${user},${item}`, ...fill(CITATIONS[at % CITATIONS.length], pair.map(({ title }) => spell(title)), pair.map(({ id }) => id)) };
  });
  read(context, "citations", `${movieLens(context)}[[reasons]]\n`, "user,item", citations);

  const table = (/** @type {string} */ file) => rows(context, "inspect", context.shared(`data/lender/${file}`), "--as", "table", "--set", "header=true");
  const dictionary = table("dictionary.csv");
  const letters = table("reasons_honest.csv").slice(0, 600).map(({ id }, at) => {
    const pair = two(dictionary);
    return { id, cells: id, ...fill(LETTERS[at % LETTERS.length], pair.map(({ wording }) => wording), pair.map(({ column }) => column)) };
  });
  read(context, "letters", lender(context), "id", letters);
}

/** @param {Context} context */
function reader(context) {
  const file = (/** @type {string} */ name) => `'${context.shared(`data/rationales/${name}.csv`)}'`;
  const shown = ["gpt-35", "gpt-4o", "claude-35-sonnet"].map((name) => `shown.${name} = ${file(`shown_${name}`)}\n`);
  const plan = `[[reasons]]\ntexts = ${file("texts")}\nanswers = ${file("answers")}\nreader = 'Xenova/all-MiniLM-L6-v2'\ntest_reader = true\n`;
  const [program, ...words] = audit(context, "rationales", plan + shown.join(""));
  const lines = execFileSync(program, words, { encoding: "utf8" }).split("\n");
  console.log(lines.filter((line) => line.includes("agrees with")).join("\n"));
}

/** @param {Context} context */
export default function (context) {
  const parts = Object.entries({ cpu, scale, wordings, reader });
  for (const [name, part] of parts) if (context.args.length === 0 || context.args.includes(name)) part(context);
}
