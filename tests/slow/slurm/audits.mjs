// Run by ../slurm.test.mjs, inside a network namespace.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { after, before, test } from "node:test";

import { until } from "../../window/driver.mjs";
import { ask, startSlurm } from "./cluster.mjs";

const scratch = mkdtempSync(join(tmpdir(), "whyso-slurm-"));
// Paths reach jobs as they are, whatever a shell would make of them.
const folder = join(scratch, "an audit's $folder");
const PATIENCE = 600_000;

function whyso(...args) {
  const options = { cwd: folder, maxBuffer: 1 << 30, env: { ...process.env, WHYSO_HOME: join(scratch, "home") } };
  let child;
  const ended = new Promise((done) => {
    child = execFile(process.env.WHYSO_BIN, args, options, (error, out, err) =>
      done({ status: error?.code ?? 0, out, err }),
    );
  });
  return Object.assign(ended, { child });
}

/** Every table, as text. */
async function tables(project) {
  const names = ["findings", "observations", "removals", "narratives", "retellings", "recourses", "edits", "replies"];
  const exported = await Promise.all(names.map((name) => whyso("export", project, name)));
  exported.forEach(({ out, err }) => assert.ok(out.length > 0, err));
  return exported.map(({ out }) => out);
}

/** A narrator that can be made to keep its callers waiting, so that a shard is caught at work. */
const narrator = { calls: 0, answers: Infinity, waiting: [] };
const server = createServer(async (request, reply) => {
  const { causes } = await json(request).catch(() => ({ causes: [] }));
  if (narrator.calls++ >= narrator.answers) await new Promise((go) => narrator.waiting.push(go));
  reply.setHeader("content-type", "application/json");
  reply.end(JSON.stringify({ text: `Because you watched films from ${1990 + causes.length}` }));
});
function holdAfter(answers) {
  Object.assign(narrator, { calls: 0, answers });
  narrator.waiting.splice(0).forEach((go) => go());
}

const queued = (format) => ask("squeue", "--array", "--noheader", `--format=${format}`).split("\n");
const card = (project, shard) => JSON.parse(readFileSync(join(folder, project, `shards/${shard}/shard.json`)));

/** Waits until all four shards run and one has stored a case, and gives that one's task and number. */
function caughtAtWork(project) {
  const look = async () => {
    const running = queued("%i %T").filter((line) => /_\d RUNNING/.test(line));
    const shard = [0, 1, 2, 3].find((shard) => card(project, shard).done > 0 && !card(project, shard).finished);
    const task = running.find((line) => line.includes(`_${shard} `))?.split(" ")[0];
    return running.length === 4 && task && { task, shard };
  };
  return until("a shard at work", look, PATIENCE);
}

let stop, unsharded;
before(async () => {
  stop = await startSlurm(join(scratch, "slurm"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  ask("env", `WHYSO_HOME=${scratch}/home`, process.env.WHYSO_BIN, "demo", folder);
  const sample = readFileSync(join(folder, "plan.toml"), "utf8").replace("users = 200", "users = 60");
  const shop = `\n[narrator.shop]\nurl = "http://127.0.0.1:${server.address().port}/explain"\n`;
  writeFileSync(join(folder, "large.toml"), sample.replace('narrators = ["rules",', '$& "shop",') + shop);
  const whole = await whyso("audit", "large.toml", "--project", "whole");
  assert.equal(whole.status, 0, whole.err);
  unsharded = await tables("whole");
});
after(async () => {
  await stop?.();
  server.close().closeAllConnections();
  rmSync(scratch, { recursive: true, force: true });
});

test("four shards, one of them killed and requeued, merge to an unsharded run's exports", async () => {
  holdAfter(120);
  const audit = whyso("audit", "large.toml", "--project", "requeued", "--slurm", "--", "--time=30");
  const { task, shard } = await caughtAtWork("requeued");
  // Stopped, it can't pause in good order when Slurm asks it to, and so is killed.
  ask("scancel", "--batch", "--signal=STOP", task);
  ask("scontrol", "requeue", task);
  await until("the task to be queued again", async () => queued("%i %T").includes(`${task} PENDING`));
  assert.equal(card("requeued", shard).finished, false);
  holdAfter(Infinity);

  const { status, err } = await audit;
  assert.equal(status, 0, err);
  assert.match(err, /Submitted shards 0-3 of 4/);
  assert.match(err, /On Slurm, \d running and \d waiting: \d+ of \d+/);
  assert.match(readFileSync(join(folder, `requeued/shards/logs/${shard}.log`), "utf8"), /DUE TO JOB REQUEUE/);
  assert.deepEqual(await tables("requeued"), unsharded);
  assert.match((await whyso("audit", "large.toml", "--project", "requeued", "--slurm")).err, /already finished/);
});

test("a shard that dies stops the merge, and only it is submitted again", async () => {
  holdAfter(120);
  const command = ["audit", "large.toml", "--project", "resumed", "--slurm"];
  const first = whyso(...command);
  const { task, shard } = await caughtAtWork("resumed");
  first.child.kill("SIGINT");
  assert.match((await first).err, /stopped watching, and the jobs go on/);

  const second = whyso(...command);
  await new Promise((seen) => second.child.stderr.on("data", (text) => text.includes("Following") && seen()));
  ask("scancel", "--batch", "--signal=KILL", task);
  holdAfter(Infinity);
  const { status, err } = await second;
  assert.equal(status, 4, err);
  assert.match(err, new RegExp(`without finishing shard ${shard}\\.`));
  assert.ok(!existsSync(join(folder, "resumed/project.sqlite")));

  const third = await whyso(...command);
  assert.equal(third.status, 0, third.err);
  assert.match(third.err, new RegExp(`Submitted shard ${shard} of 4`));
  assert.deepEqual(await tables("resumed"), unsharded);
});

test("says what Slurm refused", async () => {
  const { status, err } = await whyso("audit", "large.toml", "--project", "no", "--slurm", "--", "--partition=none");
  assert.equal(status, 1);
  assert.match(err, /`sbatch` failed: .*invalid partition/);
});
