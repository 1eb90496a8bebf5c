// The dialogue check with a real language model as the responder, and with a fine-tuned pair classifier.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { llmPlan } from "../../scripts/bench/dialogue.mjs";
import { audit } from "../../scripts/lib/audits.mjs";
import { tools } from "../../scripts/lib/shell.mjs";
import { startModels } from "../../scripts/llm.mjs";

const shared = (path) => resolve(import.meta.dirname, "../../../shared", path);

test("a real model answers each turn once, and its replies are tagged", { timeout: 900_000 }, async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "whyso-dialogue-"));
  context.after(() => rmSync(folder, { recursive: true, force: true }));
  const server = await startModels({ sizes: ["360M"] });
  context.after(server.stop);
  const plan = llmPlan(shared, server.url, server.models[0], 2);
  const table = audit(process.env.WHYSO_BIN, join(folder, "project"), plan);

  const replies = table("replies").filter(({ responder }) => responder === "smollm2");
  const written = replies.filter(({ status }) => status === "written");
  assert.equal(table("calls").length, replies.length);
  assert.ok(written.length > replies.length / 2, `${written.length} of ${replies.length} were written`);
  assert.ok(written.every(({ strategy, text, human_text }) => strategy !== null && text !== human_text));
});

test("an encoder that is fine-tuned on one corpus tells strategies apart in another", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "whyso-dialogue-"));
  context.after(() => rmSync(folder, { recursive: true, force: true }));
  process.env.WHYSO_HOME = join(tools, "training");
  const sayings = [
    (genre) => `Do you like ${genre} films?`,
    (genre) => `I loved that ${genre} film myself.`,
    (genre) => `You should watch a ${genre} tonight.`,
  ];
  const corpus = (name, labels, genres) => {
    const rows = Array.from({ length: 90 }, (_, at) => {
      const [dialogue, strategy] = [Math.floor(at / 3), (at + Math.floor(at / 3)) % 3];
      const text = sayings[strategy](genres[dialogue % genres.length]);
      return `${name}${dialogue},seeker,Go on ${name}${dialogue},\n${name}${dialogue},recommender,${text},${labels[strategy]}\n`;
    });
    writeFileSync(join(folder, `${name}.csv`), `dialogue,speaker,text,label\n${rows.join("")}`);
  };
  corpus("taught", ["ask", "tell", "urge"], ["horror", "comedy", "war", "crime"]);
  corpus("other", ["question", "opinion", "advice"], ["western", "musical"]);
  const plan = `[dialogue]
labelled = "taught.csv"
dialogues = "other.csv"
responders = ["planted-own-replies"]
pair_encoder = "sentence-transformers/all-MiniLM-L6-v2"
`;
  const findings = audit(process.env.WHYSO_BIN, join(folder, "project"), plan)("findings");
  const found = (metric, group) => findings.find((row) => row.metric === metric && row.group === group);
  for (const word of ["without", "with"])
    assert.ok(found("pair_classifier_auc", `fine-tuned ${word} hard negatives`).estimate > 0.95);
  const { estimate, baseline } = found("implicit_alignment", null);
  assert.ok(estimate === 1 && baseline < 0.7, `${estimate} against ${baseline}`);
});
