// The stability check's nouns against those of spaCy's en_core_web_sm, on texts that its tagger did not learn from.
// With `--train WORDNET`, a folder with WordNet 3.0's data.noun and its fellows, it makes that tagger's weights afresh.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { printTable } from "../lib/audits.mjs";
import { peerPython } from "../lib/peers.mjs";
import { systemPython } from "../lib/python.mjs";
import { onPath, root, run, tools, windows } from "../lib/shell.mjs";

const SCRIPT = join(import.meta.dirname, "nouns.py");
const [TEACHER, PEER] = ["en_core_web_md", "en_core_web_sm"];

// spaCy imports click without declaring it.
const PACKAGES = ["spacy==3.8.11", "click", "scikit-learn==1.9.1"];

/** A Python with spaCy and both models, which are not on PyPI. */
function spacy() {
  if (windows || !onPath("micromamba")) {
    const release = (/** @type {string} */ name) =>
      `https://github.com/explosion/spacy-models/releases/download/${name}-3.8.0/${name}-3.8.0-py3-none-any.whl`;
    const packages = [...PACKAGES, ...[TEACHER, PEER].map(release)];
    return peerPython(systemPython() ?? "python3", "spacy", packages);
  }
  const folder = join(process.env.WHYSO_TEST_ENVIRONMENTS ?? tools, "spacy");
  const [python, installed] = [join(folder, "bin", "python"), join(folder, "installed.txt")];
  if (!existsSync(installed)) {
    const packages = [...PACKAGES, ...[TEACHER, PEER].map((name) => `spacy-model-${name}=3.8.0`)];
    const create = ["create", "--yes", "--quiet", "-c", "conda-forge", "-p", folder, ...packages];
    run(["micromamba", create], "Check the connection, then try again.");
    writeFileSync(installed, packages.join("\n"));
  }
  return python;
}

/**
 * Each kind of text, in pairs to be compared.
 * @param {(path: string) => string} shared
 * @returns {Record<string, string[][]>}
 */
function samples(shared) {
  const read = (/** @type {string} */ path) => readFileSync(shared(path), "utf8");
  const paired = (/** @type {string[]} */ texts) =>
    [...new Set(texts)].flatMap((text, at, all) => (at % 2 ? [[all[at - 1], text]] : []));
  const cells = (/** @type {string} */ path, /** @type {RegExp} */ cell) =>
    [...read(path).matchAll(cell)].map(([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare);
  const products = read("reference/text_similarity.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const phrases = cells("data/narrative-labels/readability.csv", /^(?:"(.*)"|(.*)),[01]\r?$/gm);
  const rationales = ["gpt-35", "gpt-4o", "claude-35-sonnet"].flatMap((model) =>
    cells(`data/rationales/shown_${model}.csv`, /^q\d+,"((?:[^"]|"")*)"/gm).filter((_, at) => at % 10 < 2),
  );
  return {
    "explanations of products": products.map(({ a, b }) => [a, b]),
    "narratives of films": paired(phrases.map((phrase) => `Because you watched ${phrase}`)),
    "language models' rationales": paired(rationales),
  };
}

/** @type {(a: string[], b: string[]) => number} */
function jaccard(a, b) {
  const all = new Set([...a, ...b]).size;
  return all === 0 ? 1 : (new Set(a).size + new Set(b).size - all) / all;
}

/**
 * Precision and recall of each text's distinct nouns, and the mean gap in a pair's keyword score.
 * @param {string[][]} own for each text, the pairs' one after another
 * @param {string[][]} truth
 */
function agreement(own, truth) {
  const sum = (/** @type {number[]} */ values) => values.reduce((total, value) => total + value, 0);
  const [found, wanted] = [own, truth].map((texts) => sum(texts.map((nouns) => new Set(nouns).size)));
  const right = sum(own.map((nouns, at) => [...new Set(nouns)].filter((noun) => truth[at].includes(noun)).length));
  const gap = (/** @type {number} */ at) => Math.abs(jaccard(own[at - 1], own[at]) - jaccard(truth[at - 1], truth[at]));
  const gaps = own.flatMap((_, at) => (at % 2 ? [gap(at)] : []));
  return { precision: right / found, recall: right / wanted, gap: sum(gaps) / gaps.length };
}

/** @param {Pick<import("../bench.mjs").Context, "shared" | "example" | "args">} context */
export default async function ({ shared, example, args }) {
  const [python, limit] = [spacy(), { maxBuffer: 1 << 28 }];
  if (args[0] === "--train") {
    const weights = execFileSync(python, [SCRIPT, "train", shared("."), args[1]], limit);
    writeFileSync(join(root, "assets", "stability", "nouns.txt"), weights);
  }
  const kinds = Object.entries(samples(shared));
  const input = kinds.flatMap(([, pairs]) => pairs.flat().map((text) => `${JSON.stringify(text)}\n`)).join("");
  /** @type {(program: string, ...args: string[]) => string[][]} */
  const tag = (program, ...args) =>
    JSON.parse(
      `[${execFileSync(program, args, { ...limit, input, encoding: "utf8" })
        .trim()
        .replaceAll("\n", ",")}]`,
    );
  const truth = tag(python, SCRIPT, "tag", PEER);
  const taggers = Object.entries({ whyso: tag(example("nouns")), [TEACHER]: tag(python, SCRIPT, "tag", TEACHER) });
  const results = kinds.flatMap(([kind, pairs]) => {
    const wanted = truth.splice(0, 2 * pairs.length);
    const texts = wanted.length;
    return taggers.map(([tagger, own]) => ({ kind, texts, tagger, ...agreement(own.splice(0, texts), wanted) }));
  });
  printTable([
    ["texts", "count", "tagger", "precision", "recall", "gap in `keyword`"],
    ...results.map(({ kind, texts, tagger, precision, recall, gap }) => [
      ...[kind, texts, tagger],
      ...[precision, recall, gap].map((value) => value.toFixed(3)),
    ]),
  ]);
  return results;
}
