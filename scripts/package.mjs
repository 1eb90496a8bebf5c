// `npm run package [-- --dev]`: builds this system's installer, and prints its path. `--dev` packs
// the development build, which is quicker to make and slower to use.

import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

import { build, builtPath } from "./lib/cargo.mjs";
import { thirdPartyNotices } from "./lib/notices.mjs";
import { ensurePages } from "./lib/pages.mjs";
import { NOTICES, ensureRuntime, library } from "./lib/runtime.mjs";
import { Stop, announce, executable, main, output, root, run, tools } from "./lib/shell.mjs";
import { ensureSystem } from "./lib/system.mjs";

/** What src-tauri/bundle/*.json take their files from. */
const stage = join(tools, "package");

/** @param {string} whyso the built command line */
function fillStage(whyso) {
  const host = output(["rustc", ["--print", "host-tuple"]]);
  if (host === null) throw new Stop("rustc did not name this system.\nRun `rustc --print host-tuple` to see why.");
  const notices = join(stage, "notices");
  rmSync(stage, { recursive: true, force: true });
  mkdirSync(join(notices, "onnxruntime"), { recursive: true });
  copyFileSync(whyso, join(stage, executable(`whyso-${host}`)));
  copyFileSync(join(tools, "onnxruntime", library), join(stage, library));
  for (const name of NOTICES) copyFileSync(join(tools, "onnxruntime", name), join(notices, "onnxruntime", name));
  copyFileSync(join(root, "LICENSE"), join(notices, "copyright"));
  writeFileSync(join(notices, "third-party.txt"), thirdPartyNotices(host));
  for (const shell of ["bash", "zsh", "fish"]) {
    const script = output([whyso, ["completions", shell]]);
    if (script === null) throw new Stop(`\`whyso completions ${shell}\` failed.\nRun it to see why.`);
    writeFileSync(join(stage, `whyso.${shell}`), `${script}\n`);
  }
}

await main(() => {
  const { dev } = parseArgs({ options: { dev: { type: "boolean" } } }).values;
  const profile = dev ? "debug" : "release";
  ensureSystem(["command", "window"]);
  ensureRuntime();
  ensurePages();
  if (dev) process.env.WHYSO_EMBED_UI = "1";
  announce("Building the window and the command line");
  build(profile, "--bins", "--locked");
  const whyso = builtPath(profile, "whyso");
  fillStage(whyso);

  announce("Packing");
  const bundles = join(whyso, "..", "bundle");
  rmSync(bundles, { recursive: true, force: true });
  const tauri = join(root, "node_modules/@tauri-apps/cli/tauri.js");
  const settings = join(root, "src-tauri/bundle", `${process.platform}.json`);
  const flags = ["--ci", "--config", settings, ...(dev ? ["--debug"] : [])];
  run([process.execPath, [tauri, "bundle", ...flags]], "The cause is in Tauri's messages above.");
  for (const kind of readdirSync(bundles)) {
    const files = readdirSync(join(bundles, kind)).map((name) => join(bundles, kind, name));
    for (const file of files) if (/\.(deb|dmg|exe)$/.test(file) && statSync(file).isFile()) console.log(file);
  }
});
