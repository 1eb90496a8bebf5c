// How long a what-if edit takes, from the request to the reply, through `whyso serve`.

import { join } from "node:path";

import { audit, movieLens } from "../lib/audits.mjs";
import { serving } from "../lib/serving.mjs";

const TARGET_MS = 50;
const USERS = 40;
const EDITS = 5;

/** @param {import("../bench.mjs").Context} context */
export default async function ({ shared, whyso, scratch }) {
  await serving(whyso, async (ask) => {
    for (const name of ["vae.onnx", "ease"]) {
      const project = join(scratch, name);
      audit(whyso, project, `${movieLens(shared, name)}users = ${USERS}\n[faithfulness]\n`);
      const query = { check: "faithfulness", lens: {}, search: "", sort: null, filters: [] };
      const { rows } = await ask("Cases", { project, query, offset: 0, limit: USERS });
      const opened = performance.now();
      await ask("Effects", { project, case: rows[0].case });
      const loading = performance.now() - opened;
      const times = [];
      for (const row of rows) {
        const { history } = await ask("FaithfulnessCase", { project, case: row.case });
        for (let count = 1; count <= EDITS; count++) {
          const removed = history.slice(0, count).map((/** @type {{item: {id: string}}} */ event) => event.item.id);
          const started = performance.now();
          await ask("WhatIf", { project, case: row.case, removed, added: [] });
          times.push(performance.now() - started);
        }
      }
      times.sort((a, b) => a - b);
      const [median, slowest] = [times[times.length >> 1], times[times.length - 1]].map((time) => time.toFixed(1));
      console.log(
        `${name}: median ${median} ms, slowest of ${times.length} ${slowest} ms (target: under ${TARGET_MS})`,
      );
      console.log(`  opening the first case loads the model, in ${loading.toFixed(0)} ms`);
    }
  });
}
