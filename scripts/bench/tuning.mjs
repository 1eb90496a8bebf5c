// DPO on ml-latest-small: SmolLM2-135M narrates for every user, and is tuned on the rules judge's rewards for its own
// samples. The default trained judge grades the test users. Further arguments go to `whyso train narrator`, in place
// of the settings below.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { audit, movieLens } from "../lib/audits.mjs";
import { tools } from "../lib/shell.mjs";
import { startModels } from "../llm.mjs";

const SETTINGS = ["--samples", "16", "--epochs", "2", "--rate", "5e-4", "--beta", "0.1", "--imitation", "1"];

// A third as long as the built-in prompt, which also lists 20 other items.
const PROMPT = `[system]
Say what most of the items share, in at most 8 plain words.

[user]
Poetry; 1921
Poetry, Essays; 1928
Finish: Because you read

[assistant]
Because you read poetry books from the 1920s

[user]
{causes}
Finish: Because you {verb}
`;

/** @param {import("../bench.mjs").Context} context */
export default async function ({ shared, whyso, scratch, args }) {
  process.env.WHYSO_HOME = join(tools, "training");
  const run = (/** @type {string[]} */ ...args) => execFileSync(whyso, args, { cwd: scratch, stdio: "inherit" });
  for (const task of ["match", "readability"]) {
    const labels = shared(`data/narrative-labels/${task}.csv`);
    run("train", "judge", labels, "--task", task, "-o", "judge");
  }
  const { url, models, stop } = await startModels({ sizes: ["135M"] });
  try {
    writeFileSync(join(scratch, "narrate.txt"), PROMPT);
    const plan = `${movieLens(shared)}users = 609
[llm.small]
url = "${url}"
model = "${models[0]}"
concurrency = 1
prompts = { narrate = "narrate.txt" }
[faithfulness]
methods = ["smallest"]
narrators = ["small"]
`;
    audit(whyso, join(scratch, "project"), plan);
    const [base, settings] = [join(tools, "models/SmolLM2-135M-Instruct"), args.length ? args : SETTINGS];
    run("train", "narrator", "project", "--base", base, "--judge", "judge", ...settings, "-o", "tuned");
  } finally {
    await stop();
  }
}
