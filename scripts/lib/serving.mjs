// The workbench's requests, as a benchmark sends them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/**
 * Runs `whyso serve` for as long as `work` takes.
 * @param {string} whyso
 * @param {(ask: (type: string, args: object) => Promise<any>) => Promise<void>} work
 */
export async function serving(whyso, work) {
  const server = spawn(whyso, ["serve"], { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [line] = await once(createInterface(server.stdout), "line");
    const [origin, token] = line.split("#token=");
    await work(async (type, args) => {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      const reply = await fetch(`${origin}api`, { method: "POST", headers, body: JSON.stringify({ type, args }) });
      if (!reply.ok) throw new Error(await reply.text());
      return reply.json();
    });
  } finally {
    server.kill();
  }
}
