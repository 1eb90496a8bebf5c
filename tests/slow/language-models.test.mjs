// The client, the narrator and the cache against a real Ollama.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { audit } from "../../scripts/lib/audits.mjs";
import { root } from "../../scripts/lib/shell.mjs";
import { startModels } from "../../scripts/llm.mjs";

const scratch = mkdtempSync(join(tmpdir(), "whyso-slow-"));
process.env.WHYSO_HOME = join(scratch, "home");
const whyso = process.env.WHYSO_BIN;
const { url, stop } = await startModels({ sizes: ["135M", "360M"] });
after(async () => {
  await stop();
  rmSync(scratch, { recursive: true, force: true });
});

test("the client's reading of a real server's replies holds", () => {
  const args = ["test", "--workspace", "--test", "http", "real_server", "--", "--ignored"];
  const output = execFileSync("cargo", args, { cwd: root, env: { ...process.env, WHYSO_TEST_LLM_URL: url } });
  assert.match(String(output), /1 passed/);
});

test("a real model narrates, and its stored narratives need no server", async () => {
  execFileSync(whyso, ["demo", join(scratch, "sample")], { stdio: "ignore" });
  const plan = `[recommender]
interactions = "sample/simulated-ratings.csv"
items = "sample/films.csv"
min_rating = 4
users = 3
[llm.local]
url = "${url}"
model = "smollm2:360m"
[faithfulness]
methods = ["smallest"]
narrators = ["local"]
`;
  const table = audit(whyso, join(scratch, "project"), plan);
  const narratives = table("narratives");
  assert.ok(narratives.some((row) => row.text?.startsWith("Because you watched")));
  assert.ok(table("calls").every((call) => call.model === "smollm2:360m" && call.prompt_tokens > 100));

  await stop();
  const again = audit(whyso, join(scratch, "project"), `${plan}fidelity = true\n`);
  assert.deepEqual(again("narratives"), narratives);
});
