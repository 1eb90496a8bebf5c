// The dialogue check with a real language model as the responder, which no mock can stand in for.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { llmPlan } from "../../scripts/bench/dialogue.mjs";
import { audit } from "../../scripts/lib/audits.mjs";
import { buildProgram } from "../../scripts/lib/cargo.mjs";
import { startModels } from "../../scripts/llm.mjs";

const shared = (path) => resolve(import.meta.dirname, "../../../shared", path);

test("a real model answers each turn once, and its replies are tagged", { timeout: 900_000 }, async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "whyso-dialogue-"));
  context.after(() => rmSync(folder, { recursive: true, force: true }));
  const server = await startModels({ sizes: ["360M"] });
  context.after(server.stop);
  const plan = llmPlan(shared, server.url, server.models[0], 2);
  const table = audit(buildProgram("debug", "bin", "whyso"), join(folder, "project"), plan);

  const replies = table("replies").filter(({ responder }) => responder === "smollm2");
  const written = replies.filter(({ status }) => status === "written");
  assert.equal(table("calls").length, replies.length);
  assert.ok(written.length > replies.length / 2, `${written.length} of ${replies.length} were written`);
  assert.ok(written.every(({ strategy, text, human_text }) => strategy !== null && text !== human_text));
});
