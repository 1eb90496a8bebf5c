// `npm run setup`: installs what the window needs, and with `--tests` what the tests need too.

import { parseArgs } from "node:util";

import { ensurePages } from "./lib/pages.mjs";
import { ensurePythonPackages } from "./lib/python.mjs";
import { ensureRuntime } from "./lib/runtime.mjs";
import { announce, main } from "./lib/shell.mjs";
import { ensureSystem } from "./lib/system.mjs";

await main(() => {
  const { tests } = parseArgs({ options: { tests: { type: "boolean" } } }).values;
  ensureSystem(tests ? ["command", "window", "pdf-tests", "browser-tests", "window-tests"] : ["command", "window"]);
  ensureRuntime();
  ensurePages();
  if (tests) ensurePythonPackages();
  announce("Set-up is complete");
});
