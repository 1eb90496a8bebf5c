// The wheel, in an empty environment away from the checkout. WHYSO_TEST_WHEEL names one that is built already.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { examples } from "../../scripts/lib/environments.mjs";
import { systemPython } from "../../scripts/lib/python.mjs";
import { executable, root, windows } from "../../scripts/lib/shell.mjs";

const scratch = mkdtempSync(join(tmpdir(), "whyso-wheel-"));
after(() => rmSync(scratch, { recursive: true, force: true }));
delete process.env.WHYSO_ONNXRUNTIME;
delete process.env.WHYSO_PYTHON;
process.env.WHYSO_HOME = join(scratch, "home");
process.env.OMP_NUM_THREADS = "1";

const run = (program, ...args) =>
  execFileSync(program, args, { cwd: scratch, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
const installed = (name) => join(scratch, "empty", windows ? "Scripts" : "bin", executable(name));

const FITTED = `import numpy as np, pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
random = np.random.default_rng(1)
X = pd.DataFrame({name: random.integers(500, 20000, 1000) for name in ["income", "savings", "amount"]})
model = HistGradientBoostingClassifier(max_iter=20).fit(X, (X.income + X.savings > X.amount + 9000).astype(int))
`;

test("the wheel runs the sample, the workbench and the notebook page", async (t) => {
  const wheel = process.env.WHYSO_TEST_WHEEL ?? run(process.execPath, join(root, "scripts/wheel.mjs"), "--dev");
  run(systemPython(), "-m", "venv", "empty");
  const [python, whyso] = [installed("python"), installed("whyso")];
  run(python, "-m", "pip", "install", "--quiet", "--no-compile", wheel);
  assert.match(run(whyso, "doctor"), /^ok +ONNX Runtime.*site-packages.*\nok +Pages/);
  assert.match(run(whyso, "demo", "sample"), /Faithfulness[^]*Recourse[^]*Dialogue/);

  const server = spawn(whyso, ["serve"], { stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  const [url] = await once(createInterface(server.stdout), "line");
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
  assert.match(await (await fetch(new URL(script, url))).text(), /Open the sample/);

  run(python, "-m", "pip", "install", "--quiet", "--no-compile", "scikit-learn");
  const success = `print(findings[findings.metric == "success"].iloc[0].to_json())`;
  writeFileSync(join(scratch, "notebook.py"), FITTED + examples("notebook.md")[0] + success);
  const { estimate, scored } = JSON.parse(run(python, "notebook.py"));
  assert.ok(estimate > 0.8 && scored === 20);
  // As in the page's job for CI, the command finds its environment's Python by itself.
  assert.match(run(whyso, "audit", "plan.toml", "--project", "again", "--allow-code"), /Fingerprint/);
});
