// 200 simulated raters take a study at once. Midway the server is killed and started again. Afterwards
// every answer that was acknowledged must be stored, once. Any number given is the pause between
// one rater's answers, in milliseconds.

import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { Stop } from "../lib/shell.mjs";

const RATERS = 200;
const ITEMS = 30;
const TARGET_MS = 100;
const PATIENCE_MS = 120_000;

/** @param {import("../bench.mjs").Context} context */
export default async function ({ whyso, scratch, args }) {
  const [project, pause] = [join(scratch, "project"), Number(args[0] ?? 500)];
  /** @param {string[]} words */
  const run = (...words) =>
    execFileSync(whyso, words, { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
  run("data", "get", "shop", "-o", ".");
  const [recommender] = readFileSync(join(scratch, "shop", "plan.toml"), "utf8").split("[stability]");
  const check = '[faithfulness]\nnarrators = ["rules", "planted-same-for-all"]\n';
  writeFileSync(join(scratch, "shop", "load.toml"), `${recommender}users = 60\n${check}`);
  run("audit", join("shop", "load.toml"), "--project", project);
  const size = ["--items", ITEMS, "--per-rater", ITEMS, "--ratings", RATERS].map(String);
  run("study", "new", project, "load", "--ask", "better", ...size);

  /** @param {string} port */
  async function start(port) {
    const child = spawn(whyso, ["study", "serve", project, "--port", port], { stdio: ["ignore", "pipe", "ignore"] });
    const died = once(child, "exit").then(() => Promise.reject(new Stop("The study server did not start.")));
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), died]);
    return { child, link: new URL(line) };
  }
  let server = await start("0");
  const { link } = server;

  /** @type {number[]} */
  const times = [];
  const seen = { answers: 0, resent: 0 };
  /** @type {Promise<void> | undefined} */
  let restarted;
  async function restart() {
    server.child.kill("SIGKILL");
    await once(server.child, "exit");
    await sleep(300);
    server = await start(link.port);
  }

  /** Gives the rater's pseudonym, and each acknowledged answer by the number that it was sent with. */
  async function rate() {
    const [token, agent] = [randomBytes(16).toString("hex"), new Agent({ keepAlive: true })];
    /** As the page does, it sends the same request until it is answered. @param {object} action */
    async function send(action) {
      for (
        const begun = performance.now();
        performance.now() - begun < PATIENCE_MS;
        await sleep(100 + 400 * Math.random())
      ) {
        const sent = performance.now();
        const reply = await post(link, agent, { token, prolific: null, action }).catch(() => null);
        if (reply?.stage) {
          times.push(performance.now() - sent);
          return reply.stage;
        }
        if (reply) throw new Stop(`The server refused a rater: ${reply.message}`);
        seen.resent++;
      }
      throw new Stop("The server did not come back.");
    }
    /** @type {number[]} */
    const acknowledged = [];
    await sleep(pause * Math.random());
    let stage = await send({ kind: "join" });
    for (let serial = 0; stage.screen; serial++) {
      await sleep(2 * pause * Math.random());
      const { turn, step, steps, screen } = stage;
      const place = Math.floor(Math.random() * screen.options.length);
      stage = await send({ kind: "answer", turn, step, place, millis: 10 * serial + place });
      acknowledged.push(10 * serial + place);
      if (++seen.answers >= (RATERS * steps) / 2) restarted ??= restart();
    }
    const { pseudonym } = await send({ kind: "finish" });
    agent.destroy();
    return { pseudonym, acknowledged };
  }

  const begun = performance.now();
  const raters = await Promise.all(Array.from({ length: RATERS }, rate)).finally(async () => {
    await restarted;
    server.child.kill("SIGKILL");
  });
  const seconds = (performance.now() - begun) / 1000;

  /** @type {Map<string, number>} */
  const balance = new Map();
  /** @type {(rater: string, serial: number, by: number) => void} */
  const enter = (rater, serial, by) =>
    void balance.set(`${rater} ${serial}`, (balance.get(`${rater} ${serial}`) ?? 0) + by);
  for (const { pseudonym, acknowledged } of raters) acknowledged.forEach((serial) => enter(pseudonym, serial, -1));
  for (const line of run("study", "export", project, "load", "answers").trim().split("\n")) {
    const { rater, milliseconds } = JSON.parse(line);
    enter(rater, milliseconds, 1);
  }
  const faults = [...balance.values()].reduce((sum, left) => sum + Math.abs(left), 0);

  times.sort((a, b) => a - b);
  const [median, slow] = [0.5, 0.99].map((share) => times[Math.floor(share * times.length)].toFixed(1));
  console.log(
    `${RATERS} simulated raters gave ${seen.answers} answers in ${seconds.toFixed(1)} s, at a median of ${median} ms.`,
  );
  console.log(`The server was killed once, and ${seen.resent} requests were sent again.`);
  console.log(`lost or doubled: ${faults}; 99th-percentile latency: ${slow} ms (target: under ${TARGET_MS})`);
  if (faults > 0) process.exitCode = 1;
}

/**
 * @param {URL} link
 * @param {Agent} agent
 * @param {object} body
 * @returns {Promise<any>}
 */
async function post(link, agent, body) {
  const [reply] = await once(request(link, { method: "POST", agent }).end(JSON.stringify(body)), "response");
  return json(reply);
}
