// Python environments for the peers of benchmarks, each in a folder of its own in .tools.

import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { executable, run, tools, windows } from "./shell.mjs";

/**
 * @param {string} base a Python that can make environments
 * @param {string} name
 * @param {string[]} packages
 */
export function peerPython(base, name, packages) {
  const home = join(tools, name);
  const [python, installed] = [
    join(home, windows ? "Scripts" : "bin", executable("python")),
    join(home, "installed.txt"),
  ];
  if (!existsSync(installed)) {
    run([base, ["-m", "venv", home]], "Check that Python's venv module is installed.");
    run([python, ["-m", "pip", "install", "--quiet", ...packages]], "Check that pip can reach its package index.");
    writeFileSync(installed, packages.join("\n"));
  }
  return python;
}
