// Whyso's decisions against those of the library that fitted the model, for seeded random pipelines on awkward
// tables. Their Python stays in .tools/pipelines. WHYSO_TEST_PIPELINES sets how many.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import { systemPython } from "../../scripts/lib/python.mjs";
import { executable, root, tools, windows } from "../../scripts/lib/shell.mjs";

const count = Number(process.env.WHYSO_TEST_PIPELINES ?? 200);
const [sources, environment] = [join(root, "tests", "slow", "pipelines"), join(tools, "pipelines")];
const python = join(environment, windows ? "Scripts" : "bin", executable("python"));
const scratch = mkdtempSync(join(tmpdir(), "whyso-slow-"));
after(() => rmSync(scratch, { recursive: true, force: true }));

const env = { ...process.env, WHYSO_HOME: join(scratch, "home"), OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
const run = (program, ...args) =>
  execFileSync(program, args, { env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** What a script prints for each of the first seeds. */
function compared(script, count) {
  if (!existsSync(python)) run(systemPython(), "-m", "venv", environment);
  const pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:"];
  run(python, ...pip, "--requirement", join(sources, "requirements.txt"));

  const seeds = Array.from({ length: count }, (_, seed) => String(seed));
  const lines = run(python, "-B", join(sources, script), resolve(process.env.WHYSO_BIN), scratch, ...seeds);
  return lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("LightGBM's and XGBoost's own files score in Whyso as they do at home", (context) => {
  const results = compared("boosters.py", 54);
  context.diagnostic(`the widest gap is ${Math.max(...results.map(({ gap }) => gap))}`);
  assert.equal(results.length, 54);
  assert.deepEqual(
    results.filter(({ gap }) => !(gap <= 1e-6)),
    [],
  );
});

test("scikit-learn, LightGBM and XGBoost pipelines decide in Whyso as they do at home", (context) => {
  const results = compared("compare.py", count);
  const [equal, refused] = ["equal", "refused"].map((kind) => results.filter(({ result }) => result === kind));
  for (const { seed, what, detail } of refused) context.diagnostic(`${seed}, ${what}: ${detail}`);
  context.diagnostic(`${equal.length} equal and ${refused.length} refused, of ${count}`);

  assert.deepEqual(
    results.filter(({ result }) => result === "differs" || result === "failed"),
    [],
  );
  assert.equal(equal.length + refused.length, count);
  assert.ok(refused.length <= count / 10);
});
