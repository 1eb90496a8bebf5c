// Running other programs, always without a shell, and stopping with a message that says what to do.

import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "..", "..");
/** Where set-up keeps what it fetches. */
export const tools = join(root, ".tools");
export const windows = process.platform === "win32";

process.env.ORT_DISABLE_TELEMETRY = "1";

/** A failure that the user can mend, shown without a stack trace. */
export class Stop extends Error {
  /**
   * @param {string} message the cause and the hint
   * @param {number} status
   */
  constructor(message, status = 1) {
    super(message);
    this.status = status;
  }
}

/**
 * Runs a script's body. The number that it returns, if any, is the exit status.
 * @param {() => number | void | Promise<number | void>} body
 */
export async function main(body) {
  try {
    const status = await body();
    if (status) process.exitCode = status;
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = error.status;
  }
}

/** @param {string} step */
export function announce(step) {
  console.error(`» ${step}`);
}

/** @typedef {[program: string, args: string[]]} Command */

/**
 * Runs a step of set-up. What it prints goes to standard error, which leaves standard output to Whyso.
 * @param {Command} command
 * @param {string} hint what to do if it fails
 */
export function run([program, args], hint) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ["inherit", 2, 2] });
  if (status === 0) return;
  const how = error ? `could not be started (${error.message})` : "failed";
  throw new Stop(`\`${[program, ...args].join(" ")}\` ${how}.\n${hint}`);
}

/**
 * What a command prints, or null if it is missing or fails.
 * @param {Command} command
 */
export function output([program, args]) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 26 });
  return status === 0 ? stdout.trim() : null;
}

/** @param {string} program */
export function onPath(program) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, executable(program))));
}

/** @param {string} name */
export function executable(name) {
  return windows ? `${name}.exe` : name;
}

/**
 * On Windows npm is a batch file, which needs a shell; its script does not.
 * @param {string[]} args
 * @returns {Command}
 */
export function npm(...args) {
  const script = process.env.npm_execpath;
  return script ? [process.execPath, [script, ...args]] : ["npm", args];
}

/**
 * Runs a program in the folder where the user typed the npm command, and gives its exit status.
 * @param {Command} command
 * @returns {Promise<number>}
 */
export function handOver([program, args]) {
  const child = spawn(program, args, { cwd: process.env.INIT_CWD, stdio: "inherit" });
  // The terminal sends Ctrl-C to the program as well, which needs time to save its work.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  return new Promise((done, fail) => {
    child.on("error", (error) => fail(new Stop(`${program} could not be started: ${error.message}.`)));
    child.on("exit", (status, signal) => done(signal ? 128 + constants.signals[signal] : (status ?? 1)));
  });
}

/**
 * Runs every stage, even after one has failed, then says how each went.
 * @param {[name: string, command: Command][]} stages
 * @returns {number} the exit status
 */
export function runStages(stages) {
  const results = stages.map(([name, [program, args]]) => {
    announce(name);
    const start = performance.now();
    const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit" });
    if (error) console.error(error.message);
    return { name, passed: status === 0, seconds: Math.round((performance.now() - start) / 1000) };
  });
  console.error();
  for (const { name, passed, seconds } of results)
    console.error(`${passed ? "ok    " : "FAILED"}  ${name} (${seconds} s)`);
  return results.every(({ passed }) => passed) ? 0 : 1;
}

/**
 * The stages named on the command line, or `usual` if none is.
 * @param {string[]} known
 * @param {string[]} usual
 */
export function chosenStages(known, usual = known) {
  const named = process.argv.slice(2);
  const unknown = named.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Stop(`There is no stage "${unknown}". Choose from: ${known.join(", ")}.`, 2);
  return named.length > 0 ? named : usual;
}
