// `npm start [-- [--release] PROJECT_FOLDER]`: sets up, builds and opens the window.

import { buildProgram } from "./lib/cargo.mjs";
import { ensurePages } from "./lib/pages.mjs";
import { ensureRuntime } from "./lib/runtime.mjs";
import { handOver, main } from "./lib/shell.mjs";
import { ensureSystem } from "./lib/system.mjs";

await main(() => {
  const args = process.argv.slice(2);
  ensureSystem(["command", "window"]);
  ensureRuntime();
  ensurePages();
  const desktop = buildProgram(args.includes("--release") ? "release" : "debug", "bin", "whyso-desktop");
  return handOver([desktop, args.filter((arg) => arg !== "--release")]);
});
