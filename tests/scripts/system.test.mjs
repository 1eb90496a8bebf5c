// Set-up on machines that lack things. Each machine is a folder of stand-in programs, alone on the PATH.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const linux = { skip: process.platform !== "linux" };
const lib = new URL("../../scripts/lib/", import.meta.url);
const BASICS = { cargo: "", cc: "", make: "", python3: "echo 12" };
const NO_WEBKIT = { ...BASICS, "pkg-config": "exit 1" };
const APT = { env: 'exec /usr/bin/env "$@"', "apt-get": 'echo "apt-get $*" >> "$LOG"' };

function setUp(t, programs, { user = 0, purposes = ["command", "window"] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "whyso-machine-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, body] of Object.entries(programs)) {
    writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  }
  const script = `
    import { main } from "${lib}shell.mjs";
    import { ensureSystem } from "${lib}system.mjs";
    process.getuid = () => ${user};
    await main(() => ensureSystem(${JSON.stringify(purposes)}));`;
  const log = join(folder, "log");
  const options = { env: { PATH: folder, LOG: log }, encoding: "utf8" };
  const { status, stderr } = spawnSync(process.execPath, ["--input-type=module", "--eval", script], options);
  return { status, stderr, calls: existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [] };
}

test("a complete machine is left alone", linux, (t) => {
  assert.deepEqual(setUp(t, { ...BASICS, ...APT, "pkg-config": "" }), { status: 0, stderr: "", calls: [] });
});

test("the command line does not need the window's libraries", linux, (t) => {
  assert.deepEqual(setUp(t, { ...NO_WEBKIT, ...APT }, { purposes: ["command"] }).calls, []);
});

test("apt installs just what is missing, after an update", linux, (t) => {
  const { status, calls } = setUp(t, { ...NO_WEBKIT, ...APT });
  assert.equal(status, 0);
  assert.match(calls[0], / update$/);
  assert.match(calls[1], / install .*libwebkit2gtk-4\.1-dev/);
  assert.doesNotMatch(calls[1], /build-essential|chromium/);
});

test("a user other than root goes through sudo, or is told what to run", linux, (t) => {
  const { calls } = setUp(t, { ...NO_WEBKIT, ...APT, sudo: 'echo sudo >> "$LOG"; exec "$@"' }, { user: 1000 });
  assert.deepEqual(
    calls.map((call) => call.split(" ")[0]),
    ["sudo", "apt-get", "sudo", "apt-get"],
  );
  const without = setUp(t, { ...NO_WEBKIT, ...APT }, { user: 1000 });
  assert.equal(without.status, 1);
  assert.match(without.stderr, /As root, run .*libwebkit2gtk/);
});

test("without apt or without Rust there are instructions and no stack trace", linux, (t) => {
  for (const [programs, hint] of [
    [NO_WEBKIT, /dnf install webkit2gtk4\.1-devel/],
    [{}, /rustup\.rs/],
  ]) {
    const { status, stderr } = setUp(t, programs);
    assert.equal(status, 1);
    assert.match(stderr, hint);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
});
