// A real language model takes a study, and is set beside simulated raters who follow the rules judge.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { buildProgram } from "../../scripts/lib/cargo.mjs";
import { startModels } from "../../scripts/llm.mjs";

test("a small model's replies are read, and compared item by item", { timeout: 900_000 }, async (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "whyso-studies-"));
  context.after(() => rmSync(cwd, { recursive: true, force: true }));
  const server = await startModels({ sizes: ["360M"] });
  context.after(server.stop);
  const program = process.env.WHYSO_BIN ?? buildProgram("debug", "bin", "whyso");
  const env = { ...process.env, WHYSO_HOME: join(cwd, "home") };
  const whyso = (words) => execFileSync(program, words.split(" "), { cwd, env, encoding: "utf8" });
  const table = (name) => whyso(`study export shop/project s ${name}`).trim().split("\n").map(JSON.parse);

  whyso("data get shop -o .");
  const plan = '[recommender]\ninteractions = "simulated-purchases.csv"\nitems = "products.csv"\nusers = 12\n';
  writeFileSync(join(cwd, "shop", "study.toml"), `${plan}[faithfulness]\n`);
  appendFileSync(
    join(cwd, "shop", "study.toml"),
    `[llm.local]\nurl = "${server.url}"\nmodel = "${server.models[0]}"\n`,
  );
  whyso("audit shop/study.toml --project shop/project");
  whyso("study new shop/project s --ask fit --items 8");
  const rows = table("items").flatMap(({ item, verdicts }) =>
    ["a", "b"].map((rater) => `${rater},${item},${verdicts.rules ?? 0}\n`),
  );
  writeFileSync(join(cwd, "answers.csv"), `rater,item,answer\n${rows.join("")}`);
  whyso("study import shop/project s answers.csv");
  whyso("study ask shop/project s --llm local --samples 3");

  const replies = table("answers").filter(({ model }) => model === "local");
  const read = replies.filter(({ answer }) => answer !== null);
  context.diagnostic(`${read.length} of ${replies.length} replies named one option`);
  assert.equal(replies.length, 24);
  assert.ok(read.length >= 12);
  assert.ok(table("versus").length >= 4);
  assert.ok(table("findings").find(({ metric }) => metric === "match_difference").estimate <= 0);
});
