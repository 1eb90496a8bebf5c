// The dialogue check on IARD: the annotator, the planted responders, and the time for 10,000 turns.
//   --encoder FOLDER   also the annotator on a sentence encoder in ONNX
//   --inspired FOLDER  also INSPIRED's dev.tsv and test.tsv, within that corpus and across to IARD
//   --pairs MODEL      fine-tunes that encoder as the pair classifier, on IARD and from INSPIRED to IARD
//   --llm [URL]        instead, SmolLM2-360M on a few dialogues, through a running or a new Ollama

import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { audit, figure, printTable } from "../lib/audits.mjs";
import { tools } from "../lib/shell.mjs";
import { startModels } from "../llm.mjs";

const IARD = "data/iard/umap2020_IARD_Cai.json";
const PLANTED = ["own-replies", "mix-75", "mix-50", "mix-25", "recommends-at-once"].map((name) => `planted-${name}`);
const [TURNS, TARGET_SECONDS] = [10_000, 10];

/** @param {Record<string, unknown>} keys */
const table = (keys) =>
  Object.entries(keys)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join("");

/** @param {Record<string, unknown>} keys */
const plan = (keys) => `seed = 7\n[dialogue]\n${table(keys)}`;

/**
 * Some 50 turns of IARD, answered by a language model that is shown the last four.
 * @param {(path: string) => string} shared
 * @param {string} url
 * @param {string} model
 * @param {number} [sample]
 */
export function llmPlan(shared, url, model, sample = 8) {
  const responders = ["smollm2", "planted-recommends-at-once"];
  const keys = { dialogues: shared(IARD), responders, sample, context_turns: 4, reply_tokens: 100 };
  return `${plan(keys)}[llm.smollm2]\n${table({ url, model, concurrency: 1 })}`;
}

/**
 * @param {import("../lib/audits.mjs").Finding[]} findings
 * @param {string[]} subjects
 */
function printResponders(findings, subjects) {
  const metrics = ["alignment", "implicit_alignment", "bleu", "turns_before_recommending", "turns_sooner"];
  const row = (/** @type {string} */ subject) => metrics.map((metric) => figure(findings, { subject, metric }));
  printTable([["Responder", ...metrics], ...subjects.map((subject) => [subject, ...row(subject)])]);
  for (const metric of metrics.slice(0, 4)) {
    const found = findings.find((row) => row.subject === subjects[0] && row.metric === metric && row.group === null);
    console.log(
      `${metric}: baseline ${found?.baseline?.toFixed(2)}, ${found?.scored} scored, ${found?.unscored} unscored`,
    );
  }
  console.log(`The annotator's accuracy: ${figure(findings, { metric: "accuracy" })}\n`);
}

/** @param {[string, import("../lib/audits.mjs").Finding[]][]} runs */
function printAnnotators(runs) {
  const own = ["accuracy", "pair_auc"];
  printTable([
    ["Run", ...own],
    ...runs.map(([name, rows]) => [name, ...own.map((metric) => figure(rows, { metric }, 3))]),
  ]);
  const pairs = ["pair_accuracy", "pair_classifier_auc", "hard_pair_accuracy"];
  const rows = runs.flatMap(([name, all]) =>
    ["without", "with", "fine-tuned without", "fine-tuned with"].flatMap((word) => {
      const rows = all
        .filter(({ group }) => group === `${word} hard negatives`)
        .map((row) => ({ ...row, group: null }));
      return rows.length ? [[name, word, ...pairs.map((metric) => figure(rows, { metric }, 3))]] : [];
    }),
  );
  console.log();
  printTable([["Run", "Hard negatives", ...pairs], ...rows]);
}

/**
 * Copies of ReDial's dialogues under new ids, until the recommenders have 10,000 turns.
 * @param {string} from
 * @param {string} to
 */
function writeManyTurns(from, to) {
  const [all, lines] = [readFileSync(from, "utf8").trim().split("\n"), /** @type {string[]} */ ([])];
  for (let turns = 0; turns < TURNS;) {
    const dialogue = { ...JSON.parse(all[lines.length % all.length]), conversationId: `copy-${lines.length}` };
    /** @type {boolean[]} */
    const own = dialogue.messages.map(
      (/** @type {any} */ { senderWorkerId }) => senderWorkerId === dialogue.respondentWorkerId,
    );
    turns += own.filter((speaks, at) => speaks && !own[at - 1]).length;
    lines.push(JSON.stringify(dialogue));
  }
  writeFileSync(to, lines.join("\n"));
}

/** @param {import("../bench.mjs").Context} context */
export default async function ({ whyso, shared, scratch, args }) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      encoder: { type: "string" },
      inspired: { type: "string" },
      pairs: { type: "string" },
      llm: { type: "boolean" },
    },
  });
  let runs = 0;
  const run = (/** @type {string} */ text) => audit(whyso, join(scratch, `run-${++runs}`), text);

  if (values.llm) {
    const server = positionals[0] ? null : await startModels({ sizes: ["360M"] });
    try {
      const findings = run(llmPlan(shared, server?.url ?? positionals[0], server?.models[0] ?? "smollm2:360m"))(
        "findings",
      );
      return printResponders(findings, ["smollm2", "planted-recommends-at-once", "people"]);
    } finally {
      await server?.stop();
    }
  }

  if (values.pairs) process.env.WHYSO_HOME = join(tools, "training");
  /** @type {Record<string, string>} */
  const tuned = values.pairs ? { pair_encoder: values.pairs } : {};
  const iard = run(plan({ dialogues: shared(IARD), responders: PLANTED, ...tuned }))("findings");
  /** @type {[string, Record<string, string>][]} */
  const more = values.encoder
    ? [["IARD, encoder", { dialogues: shared(IARD), annotator: resolve(values.encoder) }]]
    : [];
  if (values.inspired) {
    const [labelled, dialogues] = [resolve(values.inspired, "dev.tsv"), resolve(values.inspired, "test.tsv")];
    more.push(
      ["INSPIRED, dev to test", { labelled, dialogues }],
      ["INSPIRED to IARD", { labelled, dialogues: shared(IARD), ...tuned }],
    );
  }
  /** @type {[string, any[]][]} */
  const others = more.map(([name, keys]) => [name, run(plan(keys))("findings")]);

  const dialogues = join(scratch, "many.jsonl");
  writeManyTurns(shared("data/redial/valid_data.jsonl"), dialogues);
  process.env.RAYON_NUM_THREADS = "2";
  const start = performance.now();
  const many = run(plan({ labelled: shared(IARD), dialogues, responders: ["planted-mix-50"] }));
  const seconds = (performance.now() - start) / 1000;

  printResponders(iard, [...PLANTED, "people"]);
  printAnnotators([["IARD, TF-IDF", iard], ...others]);
  const verdict = seconds < TARGET_SECONDS ? "met" : "missed";
  console.log(
    `\n${many("replies").length} turns, with the teaching, in ${seconds.toFixed(1)} s on two threads (target: under ${TARGET_SECONDS} s, ${verdict})`,
  );
}
