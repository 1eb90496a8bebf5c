// `npm test [-- STAGE...]`: sets up, builds and runs the tests. The slow stage runs only when named.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { build, builtPath } from "./lib/cargo.mjs";
import { ensurePages } from "./lib/pages.mjs";
import { ensurePythonPackages, python } from "./lib/python.mjs";
import { ensureRuntime } from "./lib/runtime.mjs";
import { announce, chosenStages, main, npm, root, runStages } from "./lib/shell.mjs";
import { ensureSystem } from "./lib/system.mjs";

/**
 * Node's runner on a folder's tests, a file at a time. Null if the folder has none.
 * @param {string} folder
 * @returns {import("./lib/shell.mjs").Command | null}
 */
function nodeTests(folder) {
  const names = existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [];
  const files = names.filter((name) => name.endsWith(".test.mjs")).map((name) => join(folder, name));
  const runner = ["--test", "--test-concurrency=1", "--test-reporter=spec"];
  return files.length > 0 ? [process.execPath, [...runner, ...files]] : null;
}

/** @type {Record<string, import("./lib/shell.mjs").Command | null>} */
const STAGES = {
  rust: ["cargo", ["test", "--workspace", "--no-fail-fast"]],
  scripts: nodeTests("tests/scripts"),
  trainer: [
    python,
    ["-m", "unittest", "discover", "--start-directory", "trainer/tests", "--top-level-directory", "trainer"],
  ],
  ui: npm("run", "--silent", "test:ui"),
  browser: npm("run", "--silent", "test:browser"),
  window: nodeTests("tests/window"),
  slow: nodeTests("tests/slow"),
};

await main(() => {
  const names = Object.keys(STAGES);
  const usual = names.filter((name) => name !== "slow");
  const chosen = chosenStages(names, usual);
  ensureSystem(["command", "window", "pdf-tests", "browser-tests", "window-tests"]);
  ensureRuntime();
  ensurePages();
  ensurePythonPackages();

  if (chosen.includes("rust")) build("debug", "--bins", "--tests");
  else if (["browser", "window", "slow"].some((name) => chosen.includes(name))) build("debug", "--bins");
  process.env.WHYSO_BIN = builtPath("debug", "whyso");
  process.env.WHYSO_DESKTOP_BIN = builtPath("debug", "whyso-desktop");
  process.env.WHYSO_PYTHON = python;

  /** @type {Parameters<typeof runStages>[0]} */
  const stages = [];
  for (const name of chosen) {
    const command = STAGES[name];
    if (command) stages.push([`${name} tests`, command]);
    else announce(`There are no ${name} tests`);
  }
  return runStages(stages);
});
