// Assets are compiled in and fingerprinted, so a checkout on Windows must hold the same bytes as any other.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { root } from "../../scripts/lib/shell.mjs";

test("a checkout with Windows' settings has no carriage returns", { skip: !existsSync(join(root, ".git")) }, (t) => {
  const folder = mkdtempSync(join(tmpdir(), "whyso-checkout-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" });
  const files = git("ls-files", "assets", "trainer", "scripts", "crates/*.sql", "crates/*.css").trim().split("\n");
  git("-c", "core.autocrlf=true", "-c", "core.eol=crlf", "checkout-index", `--prefix=${folder}/`, ...files);
  assert.ok(files.includes("assets/prompts/narrate.txt"));
  for (const place of [folder, root]) {
    const withReturns = files.filter((file) => readFileSync(join(place, file)).includes("\r"));
    assert.deepEqual(withReturns, [], place);
  }
});
