// The licences of all that goes into a package: Rust crates, and the npm packages in the pages.

import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { Stop, output, root } from "./shell.mjs";

/** Those whose code or fonts end up in the pages. The rest only build and test them. */
const IN_THE_PAGES = [
  "@dagrejs/dagre",
  "@dagrejs/graphlib",
  "@fontsource-variable/inter",
  "@lucide/svelte",
  "@tauri-apps/api",
  "@tauri-apps/plugin-dialog",
  "svelte",
];

/** @typedef {{ name: string, version: string, license: string | null, folder: string }} Component */

/**
 * @param {string} host the target's triple
 * @returns {Component[]}
 */
function crates(host) {
  const metadata = output(["cargo", ["metadata", "--format-version=1", "--locked", "--filter-platform", host]]);
  if (metadata === null) throw new Stop("Cargo could not list the crates.\nRun `cargo metadata --locked` to see why.");
  /** @type {(Component & { source: string | null, manifest_path: string })[]} */
  const packages = JSON.parse(metadata).packages;
  return packages.filter(({ source }) => source).map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/**
 * Each licence's text stands once, under the components that share it.
 * @param {string} host
 */
export function thirdPartyNotices(host) {
  /** @type {Component[]} */
  const pages = IN_THE_PAGES.map((name) => {
    const folder = join(root, "node_modules", name);
    return { ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), folder };
  });
  /** @type {Map<string, string[]>} */
  const users = new Map();
  for (const { name, version, license, folder } of [...crates(host), ...pages]) {
    // A crate of fonts keeps their licence beside them.
    const texts = [folder, join(folder, "fonts")]
      .filter((place) => existsSync(place))
      .flatMap((place) => readdirSync(place).map((file) => join(place, file)))
      .filter((file) => /^(licen[cs]e|copying|notice|unlicense)/i.test(basename(file)) && statSync(file).isFile())
      .map((file) => readFileSync(file, "utf8").trim());
    for (const text of texts.length > 0 ? texts : ["These name their licence, and are published without its text."]) {
      users.set(text, [...(users.get(text) ?? []), `${name} ${version} (${license ?? "see below"})`]);
    }
  }
  const sections = [...users].map(([text, names]) => `${"=".repeat(80)}\n${names.join("\n")}\n\n${text}\n`);
  return ["Whyso is built with the following, under these licences.\n", ...sections].join("\n");
}
