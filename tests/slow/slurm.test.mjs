import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

import { ensureSystem } from "../../scripts/lib/system.mjs";

const skip = (process.platform !== "linux" || process.getuid() !== 0) && "Slurm's daemons need root, on Linux";

test("audits on a real Slurm", { skip }, () => {
  ensureSystem(["slurm-tests"]);
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  const inside = [process.execPath, "--test-reporter=spec", join(import.meta.dirname, "slurm", "audits.mjs")];
  const { status, stdout, stderr } = spawnSync("unshare", ["--net", ...inside], { env, encoding: "utf8" });
  console.log(stdout);
  assert.equal(status, 0, stderr);
});
