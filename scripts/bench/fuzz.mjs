// `npm run bench -- fuzz [TARGET] [SECONDS]`: feeds mutated inputs to each parser, or to one, for ten
// minutes of CPU time or as long as is asked. FUZZ_SEED chooses other inputs.

import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";

import { printTable } from "../lib/audits.mjs";
import { Stop, root } from "../lib/shell.mjs";

/** @param {{ example: (name: string) => string, args: string[] }} context */
export default async function ({ example, args }) {
  const fuzz = example("fuzz");
  const all = execFileSync(fuzz, { encoding: "utf8" }).trim().split(/\s+/);
  const seconds = args.find((arg) => /^\d+$/.test(arg)) ?? "600";
  const named = args.filter((arg) => arg !== seconds);
  if (named.some((name) => !all.includes(name))) throw new Stop(`TARGET is one of: ${all.join(", ")}.`, 2);

  const folder = join(root, "test-results", "fuzz");
  const rows = (named.length ? named : all).map((target) => {
    console.error(`Fuzzing ${target} for ${seconds} s of CPU time`);
    const { stdout } = spawnSync(fuzz, [target, seconds, folder, process.env.FUZZ_SEED ?? "7"], {
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
    });
    if (!stdout) return [target, "", "", `a crash or a hang, on ${target}.current`];
    const { executions, corpus, failures } = JSON.parse(stdout);
    return [target, executions.toLocaleString("en"), corpus, failures];
  });
  printTable([["Target", "Executions", "Corpus", "Failures"], ...rows]);
  if (rows.some((row) => row[3] !== 0))
    throw new Stop(`The failing inputs are in ${folder}.\nReplay one with: ${fuzz} TARGET FILE`);
}
