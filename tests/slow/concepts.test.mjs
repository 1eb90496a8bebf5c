// The concept check with real models: a language model in its three roles, encoders that are fine-tuned
// and pretrained, and an ONNX classifier. Downloads stay in .tools/training.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { audit } from "../../scripts/lib/audits.mjs";
import { tools } from "../../scripts/lib/shell.mjs";
import { startModels } from "../../scripts/llm.mjs";

const MINI = "sentence-transformers/all-MiniLM-L6-v2";
const whyso = process.env.WHYSO_BIN;
const scratch = mkdtempSync(join(tmpdir(), "whyso-concepts-"));
process.env.WHYSO_HOME = join(tools, "training");
after(() => rmSync(scratch, { recursive: true, force: true }));

const concept = (name, values, keys = "") =>
  `[[concept]]\nname = "${name}"\nvalues = ${JSON.stringify(values)}\n${keys}\n`;
writeFileSync(
  join(scratch, "cafe.toml"),
  [
    'genre = "a review of a cafe"\nquestion = "Was the visit good?"\noutcome = "visit"\n',
    concept("coffee", ["awful", "delicious"]),
    concept("mood", ["gloomy", "cheerful"], "weights.coffee = 0.7"),
    concept("visit", ["bad", "good"], "weights = { coffee = 0.5, mood = 0.5 }\nnoise = 0.2"),
  ].join(""),
);
const run = (name, keys) => audit(whyso, join(scratch, name), `[concepts]\nworld = "cafe.toml"\n${keys}`);
const estimate = (findings, subject, metric) =>
  findings.find((row) => row.subject === subject && row.metric === metric).estimate;

test("a language model writes texts, edits them, and is explained", { timeout: 1_800_000 }, async (context) => {
  const server = await startModels({ sizes: ["360M"] });
  context.after(server.stop);
  const llm = `[llm.local]\nurl = "${server.url}/v1"\nmodel = "${server.models[0]}"\nconcurrency = 1`;
  const roles = 'renderer = "local"\nmodel = "local"\neditor = "local"\nmethods = ["cf-gen", "cf-gen-mediators"]';
  const table = run("llm", `texts = 2\npool = 3\nchanges = 1\n${roles}\n${llm}`);
  const graded = table("edits").filter(({ effect }) => effect);
  assert.ok(graded.some(({ text, counterfactual }) => text !== counterfactual));
  assert.ok(graded.some(({ effect }) => effect[0] !== 0 && Math.abs(effect[0] + effect[1]) < 1e-9));
  assert.ok(table("estimates").some(({ method, evidence }) => method === "cf-gen" && evidence));
});

test("a fine-tuned encoder learns the world, and every kind of matching explains it", () => {
  const models = `model = "fine-tuned"\nfine_tune = "${MINI}"\nepochs = 2`;
  const methods = ["propagate", "ft-match", "st-match", "pt-match", "leace", "group-mean"];
  const sizes = "texts = 16\npool = 32\ntraining = 128\nmatches = 5";
  const findings = run("tuned", `${sizes}\n${models}\nmethods = ${JSON.stringify(methods)}`)("findings");
  assert.ok(estimate(findings, "fine-tuned", "accuracy") > 0.6);
  for (const method of methods) assert.equal(estimate(findings, method, "coverage"), 1, method);
  for (const method of ["propagate", "ft-match", "group-mean"]) {
    assert.ok(estimate(findings, method, "cosine_distance") < 0.8, `${method} knows the direction`);
  }
  assert.ok(findings.every(({ metric }) => metric !== "stand_in"));
  const rivals = findings.filter(({ subject, metric }) => subject === "propagate" && metric === "error_difference");
  assert.deepEqual(rivals.map(({ versus }) => versus).sort(), [...methods.slice(1), "pool-mean"].sort());

  const ask = "concept,coherent,fluent,relevant,consistent,plausible";
  const study = ["study", "new", "tuned", "six", "--ask", ask, "--items", "2", "--ratings", "1", "--dry-run"];
  const screens = execFileSync(whyso, study, { cwd: scratch, encoding: "utf8" });
  for (const words of ["this concept", "hang together", "fluent", "a review of a cafe", "consistent", "plausible"]) {
    assert.ok(screens.includes(words), words);
  }
});

test("an ONNX classifier is tested on all of a user's pairs, with an encoder that is not in ONNX", () => {
  const rows = Array.from({ length: 60 }, (_, at) => `Cup ${at} was ${at % 2 ? "delicious" : "awful"},${at % 2}\n`);
  writeFileSync(join(scratch, "labels.csv"), `text,label\n${rows.join("")}`);
  const train = ["train", "judge", "labels.csv", "--task", "readability", "--rule-pairs", "0", "--epochs", "1"];
  execFileSync(whyso, [...train, "--base", MINI, "-o", "judge"], {
    cwd: scratch,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const pair = (at) => ["awful", "delicious"].map((taste) => `${at},Mug ${at} was ${taste},${taste}\n`).join("");
  const pairs = Array.from({ length: 20 }, (_, at) => pair(at));
  writeFileSync(join(scratch, "pairs.csv"), `original_id,text,coffee\n${pairs.join("")}`);
  const keys = [
    'pairs = "pairs.csv"\nmodel = "judge/readability/model"',
    'methods = ["group-mean", "st-match", "pt-match"]\npretrained_encoder = "distilbert/distilbert-base-uncased"',
  ];
  const table = audit(whyso, join(scratch, "own"), `[concepts]\n${keys.join("\n")}\n`);
  assert.equal(table("edits").length, 40);
  const findings = table("findings");
  assert.ok(estimate(findings, "coffee", "sensitivity") > 0);
  for (const method of ["st-match", "pt-match"]) assert.equal(estimate(findings, method, "coverage"), 1);
  assert.ok(estimate(findings, "group-mean", "cosine_distance") < 0.2);
});
