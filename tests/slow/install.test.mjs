// Whyso as users install it: away from the checkout, and with nothing of set-up's in its environment.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { audit, movieLens } from "../../scripts/lib/audits.mjs";
import { onPath, root } from "../../scripts/lib/shell.mjs";
import { Desktop } from "../window/driver.mjs";

const shared = (path) => join(root, "..", "shared", path);
const skip = !existsSync(shared("data")) && process.env.CI !== "true" && "the shared folder is missing";
const scratch = mkdtempSync(join(tmpdir(), "whyso-install-"));
after(() => rmSync(scratch, { recursive: true, force: true }));
delete process.env.WHYSO_ONNXRUNTIME;
process.env.WHYSO_HOME = join(scratch, "home");

const run = (program, ...args) =>
  execFileSync(program, args, { cwd: scratch, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

function auditsMovieLens(whyso, project) {
  const removals = audit(whyso, join(scratch, project), `${movieLens(shared)}users = 20\n[faithfulness]`)("removals");
  assert.ok(removals.filter((row) => row.status === "found").length > 15);
}

test("the Debian package", { skip: skip || (!onPath("dpkg-deb") && "dpkg-deb is missing") }, async (t) => {
  // WHYSO_TEST_PREFIX=/usr tests a package that is really installed.
  let prefix = process.env.WHYSO_TEST_PREFIX;
  if (!prefix) {
    run("dpkg-deb", "--extract", run(process.execPath, join(root, "scripts/package.mjs")), "package");
    prefix = join(scratch, "package/usr");
  }
  const read = (path) => readFileSync(join(prefix, "share", path), "utf8");
  assert.match(read("applications/Whyso.desktop"), /^Exec=whyso-desktop$/m);
  assert.match(read("doc/whyso/onnxruntime/LICENSE"), /Microsoft/);
  assert.match(read("doc/whyso/third-party.txt"), /^polars /m);
  assert.match(read("bash-completion/completions/whyso"), /--slurm/);
  assert.ok(existsSync(join(prefix, "share/icons/hicolor/256x256/apps/whyso-desktop.png")));
  assert.match(run(join(prefix, "bin/whyso"), "doctor"), /Found at .*lib\/whyso\/libonnxruntime\.so/);
  auditsMovieLens(join(prefix, "bin/whyso"), "packaged");

  const desktop = new Desktop();
  t.after(() => desktop.close());
  await desktop.start();
  const page = await desktop.openWindow([], join(prefix, "bin/whyso-desktop"));
  await page.openSample();
  await page.find('[aria-label="Audited systems"]');
  await page.screenshot("installed-sample");
  await page.click("a", "Projects");
  await page.click("button", "Start from my files");
  await page.enter("Ratings file", shared("data/ml-latest-small/ratings.csv"));
  await page.enter("Items file", shared("data/ml-latest-small/movies.csv"));
  await page.click("label", "ONNX file");
  await page.enter("Model file", shared("models/recommenders/vae.onnx"));
  await page.enter("Id map", shared("models/recommenders/item_ids.txt"));
  await page.find('section[aria-label="Coverage"]', "of 610");
  await page.click("button", "Create and run");
  await page.find('section[aria-label="Audit"]', "The audit is finished");
  await page.find('[role="img"] > svg');
  await page.screenshot("installed-movielens");
  await page.close();
});

test("cargo install, from the last commit", { skip }, async (t) => {
  const source = ["--git", pathToFileURL(root).href, "whyso", "--target-dir", join(root, "target/install")];
  run("cargo", "install", "--locked", "--debug", "--root", "cargo", ...source);
  const whyso = join(scratch, "cargo/bin/whyso");
  const before = spawnSync(whyso, ["doctor"], { encoding: "utf8" });
  assert.equal(before.status, 2);
  assert.match(before.stdout, /whyso doctor --fetch-runtime/);
  assert.match(run(whyso, "doctor", "--fetch-runtime"), /^ok +ONNX Runtime.*\nok +Pages/);
  auditsMovieLens(whyso, "installed");
  assert.match(run(whyso, "demo", "sample"), /Faithfulness[^]*Stability[^]*Recourse[^]*Concepts[^]*Dialogue/);

  const server = spawn(whyso, ["serve"], { stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  const [url] = await once(createInterface(server.stdout), "line");
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
  assert.match(await (await fetch(new URL(script, url))).text(), /Open the sample/);
});
