// `npm run whyso -- ARGS`: sets up, builds and runs the command line.

import { buildProgram } from "./lib/cargo.mjs";
import { ensurePages } from "./lib/pages.mjs";
import { ensureRuntime } from "./lib/runtime.mjs";
import { handOver, main } from "./lib/shell.mjs";
import { ensureSystem } from "./lib/system.mjs";

await main(() => {
  const args = process.argv.slice(2);
  ensureSystem(["command"]);
  ensureRuntime();
  if (args.includes("serve")) ensurePages();
  return handOver([buildProgram("debug", "bin", "whyso"), args]);
});
