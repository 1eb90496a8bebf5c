// `npm run bench -- NAME [--dev] [ARGS]`: runs the default export of scripts/bench/NAME.mjs on a
// release build, or with `--dev` on the development build.

import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { buildProgram } from "./lib/cargo.mjs";
import { ensurePythonPackages, python } from "./lib/python.mjs";
import { ensureRuntime } from "./lib/runtime.mjs";
import { Stop, announce, main, root } from "./lib/shell.mjs";
import { ensureSystem } from "./lib/system.mjs";

/**
 * What a benchmark is given.
 * @typedef {object} Context
 * @property {(path: string) => string} shared a file in the `shared` folder beside the checkout
 * @property {(name: string) => string} example builds a cargo example, and gives its path
 * @property {() => string} desktop builds the window, and gives its path
 * @property {string} whyso the built command line
 * @property {string} python a Python with NumPy and ONNX Runtime
 * @property {string} scratch a temporary folder, removed afterwards
 * @property {string[]} args what followed the benchmark's name
 */

/** A benchmark's data is not on this machine. Only in CI is that a failure. */
class Skipped extends Stop {
  /** @param {string} file */
  constructor(file) {
    super(`Skipped: ${file} is missing.`, process.env.CI === "true" ? 1 : 0);
  }
}

/** @param {string} path */
function shared(path) {
  const file = join(root, "..", "shared", path);
  if (!existsSync(file)) throw new Skipped(file);
  return file;
}

await main(async () => {
  const folder = join(import.meta.dirname, "bench");
  const files = existsSync(folder) ? readdirSync(folder) : [];
  const names = files.filter((file) => file.endsWith(".mjs")).map((file) => file.slice(0, -".mjs".length));
  const [name, ...args] = process.argv.slice(2).filter((arg) => arg !== "--dev");
  if (!names.includes(name))
    throw new Stop(`Usage: npm run bench -- NAME [--dev]\nNAME is one of: ${names.join(", ")}.`, 2);
  const { default: benchmark } = await import(pathToFileURL(join(folder, `${name}.mjs`)).href);
  if (typeof benchmark !== "function") throw new Stop(`scripts/bench/${name}.mjs exports no benchmark.`, 2);

  const profile = process.argv.includes("--dev") ? "debug" : "release";
  ensureSystem(["command"]);
  ensureRuntime();
  ensurePythonPackages();
  const whyso = buildProgram(profile, "bin", "whyso");
  const scratch = mkdtempSync(join(tmpdir(), "whyso-bench-"));
  // Keeps benchmarks' projects off the user's list of recent ones.
  process.env.WHYSO_HOME = join(scratch, "home");
  const desktop = () => buildProgram(profile, "bin", "whyso-desktop");
  /** @type {Context} */
  const context = {
    shared,
    example: (name) => buildProgram(profile, "example", name),
    desktop,
    whyso,
    python,
    scratch,
    args,
  };
  try {
    announce(`Benchmark ${name}, on the ${profile} build`);
    await benchmark(context);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
});
