// `npm run wheel [-- --dev]`: builds a wheel that holds the command line, and prints its path. `--dev` packs the
// development build, which is quicker to make and slower to use.

import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";

import { buildProgram } from "./lib/cargo.mjs";
import { thirdPartyNotices } from "./lib/notices.mjs";
import { ensurePages } from "./lib/pages.mjs";
import { systemPython } from "./lib/python.mjs";
import { Stop, announce, executable, main, onPath, output, root, run } from "./lib/shell.mjs";
import { ensureSystem } from "./lib/system.mjs";

await main(() => {
  const { dev } = parseArgs({ options: { dev: { type: "boolean" } } }).values;
  ensureSystem(["command"]);
  const [python, host] = [systemPython(), output(["rustc", ["--print", "host-tuple"]])];
  if (python === null || host === null) throw new Stop("A wheel is packed with Python 3 and rustc.\nInstall both.");
  ensurePages();
  if (dev) process.env.WHYSO_EMBED_UI = "1";
  const built = buildProgram(dev ? "debug" : "release", "bin", "whyso");

  announce("Packing");
  const folder = join(dirname(built), "wheel");
  const [whyso, notices] = [join(folder, executable("whyso")), join(folder, "third-party.txt")];
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  copyFileSync(built, whyso);
  if (process.platform === "linux" && onPath("strip")) run(["strip", [whyso]], "Check that the disk has room.");
  writeFileSync(notices, thirdPartyNotices(host));
  const wheel = output([python, [join(root, "scripts/wheel/pack.py"), whyso, notices]]);
  if (wheel === null) throw new Stop("The wheel could not be packed.\nRun scripts/wheel/pack.py to see why.");
  for (const file of [whyso, notices]) rmSync(file);
  console.log(wheel);
});
