// A real run through Ollama: SmolLM2-360M narrates for 30 users of ml-latest-small, and then
// SmolLM2-1.7B grades the stored narratives of a few of them.

import { join } from "node:path";

import { audit, figure, movieLens, printTable } from "../lib/audits.mjs";
import { startModels } from "../llm.mjs";

const METRICS = ["correctness", "informativeness", "linguistic_quality", "named_removal"];

/** @param {import("../bench.mjs").Context} context */
export default async function ({ shared, whyso, scratch }) {
  const { url, stop } = await startModels({ sizes: ["360M", "1.7B"] });
  /** @type {(users: number, check: string) => string} */
  const plan = (users, check) => `${movieLens(shared)}users = ${users}
[llm.small]
url = "${url}"
model = "smollm2:360m"
concurrency = 1
[llm.large]
url = "${url}"
model = "smollm2:1.7b"
concurrency = 1
grading = "margin"
[faithfulness]
methods = ["smallest"]
${check}`;
  /** @type {(findings: import("../lib/audits.mjs").Finding[], subject: string, judge: string) => string[]} */
  const row = (findings, subject, judge) => {
    const counted = findings.find((row) => row.subject === subject && row.judge === judge && row.metric === METRICS[0]);
    const figures = [...METRICS, "disagreement"].map((metric) => figure(findings, { subject, judge, metric }));
    return [subject, judge, `${counted?.scored}, ${counted?.unscored}`, ...figures];
  };
  try {
    const project = join(scratch, "narratives");
    const table = audit(whyso, project, plan(30, 'narrators = ["rules", "small"]'));
    const all = table("findings");
    const texts = table("narratives").filter((row) => row.narrator === "small");
    for (const { text, reason } of texts.slice(0, 8)) console.log(text ?? `(${reason})`);
    // A smaller sample lies within a larger, so these narratives are the stored ones.
    const few = audit(whyso, project, plan(3, 'narrators = ["small"]\nother_judges = ["large"]'))("findings");
    printTable([
      ["narrator", "judge", "scored, unscored", ...METRICS, "disagreement"],
      row(all, "rules", "rules"),
      row(all, "small", "rules"),
      row(few, "small", "rules"),
      row(few, "small", "large"),
    ]);
  } finally {
    await stop();
  }
}
