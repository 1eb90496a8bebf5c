// Rust builds. All of them select the whole workspace: with any other selection cargo resolves other
// features, and builds polars and Tauri again.

import { existsSync } from "node:fs";
import { join } from "node:path";

import { Stop, announce, executable, output, run } from "./shell.mjs";

/** @typedef {"debug" | "release"} Profile */

/**
 * Where cargo puts a program, wherever CARGO_TARGET_DIR or its settings send it.
 * @param {Profile} profile
 * @param {string} name such as "whyso", or "examples/NAME"
 */
export function builtPath(profile, name) {
  const metadata = output(["cargo", ["metadata", "--no-deps", "--format-version=1"]]);
  if (metadata === null)
    throw new Stop("Cargo could not read the workspace.\nRun `cargo metadata --no-deps` to see why.");
  return join(JSON.parse(metadata).target_directory, profile, executable(name));
}

/**
 * @param {Profile} profile
 * @param {string[]} targets
 */
export function build(profile, ...targets) {
  const flags = profile === "release" ? ["--release"] : [];
  run(["cargo", ["build", ...flags, "--workspace", ...targets]], "The cause is in cargo's messages above.");
}

/**
 * Builds one program, and gives its path.
 * @param {Profile} profile
 * @param {"bin" | "example"} kind
 * @param {string} name
 */
export function buildProgram(profile, kind, name) {
  const path = builtPath(profile, kind === "example" ? join("examples", name) : name);
  if (!existsSync(path)) announce(`Building ${name}. The first build takes some minutes.`);
  build(profile, `--${kind}`, name);
  return path;
}
