// The npm packages, and the workbench's pages that are built with them.

import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

import { announce, npm, root, run } from "./shell.mjs";

const lockFile = join(root, "package-lock.json");

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

export function ensureNpmPackages() {
  // npm writes this list last, so an interrupted install leaves none.
  const installed = packagesIn(join(root, "node_modules", ".package-lock.json"));
  const wanted = Object.entries(packagesIn(lockFile)).filter(([path, { optional }]) => path !== "" && !optional);
  if (wanted.every(([path, { version }]) => installed[path]?.version === version)) return;
  announce("Installing npm packages");
  run(npm("ci", "--include=dev", "--no-audit", "--no-fund"), "Check that npm can reach its registry, then try again.");
}

/**
 * When a file, or anything in a folder, last changed.
 * @param {string} path
 * @returns {number}
 */
function changedAt(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return stats.mtimeMs;
  const sources = readdirSync(path).filter((name) => name !== "dist" && name !== "node_modules");
  return Math.max(stats.mtimeMs, ...sources.map((name) => changedAt(join(path, name))));
}

export function ensurePages() {
  ensureNpmPackages();
  const built = join(root, "ui", "dist", "index.html");
  const sources = [join(root, "ui"), join(root, "icons"), lockFile];
  if (existsSync(built) && changedAt(built) >= Math.max(...sources.map(changedAt))) return;
  announce("Building the workbench's pages");
  run(npm("run", "--silent", "build:ui"), "Mend the errors above, then try again.");
}
