// `npm run lint [-- STAGE...]`: the formatters' checks, the linters and the type checkers.

import { join } from "node:path";

import { ensureNpmPackages } from "./lib/pages.mjs";
import { ensurePythonPackages, python } from "./lib/python.mjs";
import { chosenStages, main, npm, output, root, run, runStages } from "./lib/shell.mjs";
import { ensureSystem } from "./lib/system.mjs";

const listed = output(["git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.py"]]);
const pythonFiles = (listed ?? "").split("\0").filter(Boolean);

/** @type {Record<string, import("./lib/shell.mjs").Command>} */
const STAGES = {
  rustfmt: ["cargo", ["fmt", "--all", "--check"]],
  clippy: ["cargo", ["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"]],
  eslint: npm("run", "--silent", "lint:js"),
  "svelte-check": npm("run", "--silent", "check:ui"),
  tsc: [process.execPath, [join(root, "node_modules/typescript/bin/tsc"), "--project", "scripts"]],
  ...(pythonFiles.length > 0 && {
    ruff: [python, ["-m", "ruff", "check", ...pythonFiles]],
    "ruff-format": [python, ["-m", "ruff", "format", "--check", ...pythonFiles]],
    mypy: [python, ["-m", "mypy", ...pythonFiles.filter((path) => !/(^|\/)tests\//.test(path))]],
  }),
};

await main(() => {
  const chosen = chosenStages(Object.keys(STAGES));
  ensureSystem(["command", "window"]);
  ensureNpmPackages();
  if (pythonFiles.length > 0) ensurePythonPackages();
  if (["fmt", "clippy"].some((tool) => output(["cargo", [tool, "--version"]]) === null)) {
    run(["rustup", ["component", "add", "rustfmt", "clippy"]], "Install rustfmt and clippy, then try again.");
  }
  return runStages(chosen.map((name) => [name, STAGES[name]]));
});
