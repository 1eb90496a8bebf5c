// The project's own Python environment, in .tools/python.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { Stop, announce, executable, output, root, run, tools, windows } from "./shell.mjs";

const environment = join(tools, "python");
const requirementsFile = join(root, "scripts", "requirements.txt");
/** The oldest Python 3 for which the pinned packages are published. */
const OLDEST_MINOR = 11;

export const python = join(environment, windows ? "Scripts" : "bin", executable("python"));
export const requirements = readFileSync(requirementsFile, "utf8");

/**
 * The minor version of a Python 3 that can make environments, or null.
 * @param {string} program
 */
function minorVersion(program) {
  const minor = output([program, ["-c", "import ensurepip, sys, venv; print(sys.version_info.minor)"]]);
  return minor === null ? null : Number(minor);
}

/** A Python that is new enough for the pinned packages, or else any that can run pip. */
export function systemPython() {
  const names = ["python3", "python3.13", "python3.12", "python3.11", "python", "py"];
  const newEnough = names.find((name) => (minorVersion(name) ?? 0) >= OLDEST_MINOR);
  return newEnough ?? names.find((name) => minorVersion(name) !== null) ?? null;
}

function makeEnvironment() {
  const base = systemPython();
  if (base === null) {
    const how = windows ? "with `winget install Python.Python.3.12`" : "from https://www.python.org";
    throw new Stop(`Set-up fetches ONNX Runtime with pip, and found no Python 3.\nInstall it ${how}, then try again.`);
  }
  run([base, ["-m", "venv", "--clear", environment]], "Check that Python's venv module is installed.");
}

/** @param {string[]} args */
export function pipInstall(...args) {
  if (output([python, ["-m", "pip", "--version"]]) === null) makeEnvironment();
  const pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:"];
  run([python, [...pip, ...args]], "Check that pip can reach its package index, then try again.");
}

export function ensurePythonPackages() {
  const installed = join(environment, "installed.txt");
  if (existsSync(python) && existsSync(installed) && readFileSync(installed, "utf8") === requirements) return;
  announce("Installing Python packages for tests");
  const isNewEnough = () => (minorVersion(python) ?? 0) >= OLDEST_MINOR;
  if (!isNewEnough()) makeEnvironment();
  if (!isNewEnough()) throw new Stop(`The tests need Python 3.${OLDEST_MINOR} or later.\nInstall it, then try again.`);
  pipInstall("--requirement", requirementsFile);
  writeFileSync(installed, requirements);
}
