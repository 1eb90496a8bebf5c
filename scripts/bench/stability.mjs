// Times the full grid for 1,000 shoppers of the simulated shop, with EASE and the rules narrator.
// With `--llm [SIZE...]`, it runs a small grid through Ollama on SmolLM2 instead.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { audit, figure, printTable } from "../lib/audits.mjs";
import { startModels } from "../llm.mjs";

const TARGET_SECONDS = 60;
const METRICS = ["robustness", "repeat", "unrelated", "keyword"];

/** @param {import("../bench.mjs").Context} context */
export default async function ({ whyso, scratch, args }) {
  /** @param {string[]} words */
  const run = (...words) =>
    execFileSync(whyso, words, {
      cwd: scratch,
      env: { ...process.env, RAYON_NUM_THREADS: "2" },
      stdio: ["ignore", "inherit", "inherit"],
    });

  if (!args.includes("--llm")) {
    run("data", "get", "shop-1000", "-o", ".");
    const start = performance.now();
    run("audit", "shop-1000/plan.toml", "--project", "project");
    const seconds = (performance.now() - start) / 1000;
    const verdict = seconds < TARGET_SECONDS ? "met" : "missed";
    console.log(`\n${seconds.toFixed(1)} s on two threads (target: under ${TARGET_SECONDS} s, ${verdict})`);
    return;
  }

  run("data", "get", "shop", "-o", ".");
  const sizes = args.filter((arg) => arg !== "--llm");
  const server = await startModels({ sizes: sizes.length > 0 ? sizes : ["135M", "360M"] });
  try {
    const path = join(scratch, "shop", "plan.toml");
    const plan = smallGrid(readFileSync(path, "utf8"), server.url, server.models, 3);
    // The second preset scores the same stored texts.
    const rows = ["paper", "released"].flatMap((preset) => {
      const findings = audit(whyso, join(scratch, "shop", "project"), `${plan}\npreset = "${preset}"`)("findings");
      return [...new Set(findings.map(({ subject }) => String(subject)))].map((subject) => [
        ...[subject, preset],
        ...METRICS.map((metric) => figure(findings, { subject, metric })),
      ]);
    });
    printTable([["narrator", "preset", ...METRICS], ...rows]);
  } finally {
    await server.stop();
  }
}

/**
 * The shop's plan, cut down, for language models that are given the history and the item and sample
 * at 0.7, as in the paper.
 *
 * @param {string} plan
 * @param {string} url
 * @param {string[]} models
 * @param {number} users
 */
export function smallGrid(plan, url, models, users) {
  const names = models.map((model) => model.replace(/\W/g, "-"));
  const servers = models.map((model, at) => [
    `[llm.${names[at]}]`,
    `url = "${url}"`,
    `model = "${model}"`,
    'narrate_from = "history"',
    "temperature = 0.7",
    "concurrency = 1",
  ]);
  return [
    plan.slice(0, plan.indexOf("[stability]")),
    `users = ${users}`,
    ...servers.flat(),
    "[stability]",
    `narrators = ${JSON.stringify(names)}`,
    'kinds = ["noise", "drift"]',
    "levels = [5]",
    "repeats = 1",
  ].join("\n");
}
