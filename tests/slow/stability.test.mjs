// The stability check on a real language model that samples, which no mock can stand in for.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { smallGrid } from "../../scripts/bench/stability.mjs";
import { buildProgram } from "../../scripts/lib/cargo.mjs";
import { startModels } from "../../scripts/llm.mjs";

test("a sampling model has a noise floor below 1, from fresh calls", { timeout: 900_000 }, async (context) => {
  const cwd = mkdtempSync(join(tmpdir(), "whyso-stability-"));
  context.after(() => rmSync(cwd, { recursive: true, force: true }));
  const server = await startModels({ sizes: ["135M"] });
  context.after(server.stop);
  const program = buildProgram("debug", "bin", "whyso");
  const env = { ...process.env, WHYSO_HOME: join(cwd, "home") };
  const whyso = (...words) => execFileSync(program, words, { cwd, env, encoding: "utf8" });
  const table = (name) =>
    whyso("export", "project", name)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));

  whyso("data", "get", "shop", "-o", ".");
  const plan = join(cwd, "shop", "plan.toml");
  writeFileSync(plan, smallGrid(readFileSync(plan, "utf8"), server.url, server.models, 3));
  whyso("audit", plan, "--project", "project");

  const findings = table("findings").filter(({ group }) => group === null);
  const estimate = (name) => findings.find(({ metric }) => metric === name).estimate;
  assert.ok(estimate("repeat") > 0 && estimate("repeat") < 1, `repeat is ${estimate("repeat")}`);
  assert.ok(estimate("robustness") > 0 && estimate("robustness") < 1, `robustness is ${estimate("robustness")}`);
  const written = table("retellings").filter(({ status }) => status === "written");
  assert.ok(written.length > 0 && table("calls").length >= written.length);
});
