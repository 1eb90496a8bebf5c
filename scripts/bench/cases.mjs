// `npm run bench -- cases [CASES]`: how long a long list of cases takes to filter, search and sort, from the
// request to the reply, through `whyso serve`.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { audit, printTable } from "../lib/audits.mjs";
import { serving } from "../lib/serving.mjs";

const TARGET_MS = 100;
const REQUESTS = 20;
const PAGE = 100;

const PLAN = `seed = 7
[recourse]
table = "applicants.csv"
outcome = "repaid"
wanted = "yes"
simulated = true
[recourse.features]
income = { direction = "up", step = 10000 }
savings = { direction = "up", step = 5000 }
`;

/**
 * Simulated applicants, of whom about two thirds are refused.
 * @param {number} count
 */
function applicants(count) {
  let state = 7;
  const draw = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const rows = Array.from({ length: count }, () => {
    const [income, savings] = [draw(), draw()];
    const repaid = income + savings + 0.4 * draw() > 1.4 ? "yes" : "no";
    return `${Math.round(20000 + 60000 * income)},${Math.round(20000 * savings)},${repaid}\n`;
  });
  return `income,savings,repaid\n${rows.join("")}`;
}

/** Each kind of request, which differs a little from one step to the next. */
const range = (/** @type {number} */ step) => ({
  filters: [{ kind: "range", metric: "distance", min: 0.1 + step / 100, max: null }],
});
const search = (/** @type {number} */ step) => ({ search: `Savings ${step + 1}` });
const sort = (/** @type {string} */ by) => (/** @type {number} */ step) => ({
  sort: { by, descending: step % 2 === 0 },
});

/** @type {Record<string, (step: number) => object>} */
const QUERIES = {
  "a range filter": range,
  "a text search": search,
  "a sort by a metric": sort("distance"),
  "a sort by id": sort("case"),
  "a sort by title": sort("title"),
  "filter, search and sort": (step) => ({ ...range(step), ...search(step), ...sort("distance")(step) }),
};

/** @param {import("../bench.mjs").Context} context */
export default async function ({ whyso, scratch, args }) {
  const [cases, project] = [Number(args[0] ?? 100_000), join(scratch, "cases")];
  writeFileSync(join(scratch, "applicants.csv"), applicants(2 * cases));
  audit(whyso, project, PLAN.replace("[recourse]", `[recourse]\npeople = ${cases}`));

  await serving(whyso, async (ask) => {
    const timed = async (/** @type {object} */ changes) => {
      const query = { check: "recourse", lens: {}, search: "", sort: null, filters: [], ...changes };
      const started = performance.now();
      const { matching } = await ask("Cases", { project, query, offset: 0, limit: PAGE });
      return { matching, time: performance.now() - started };
    };
    const opening = await timed({});
    if (opening.matching !== cases) throw new Error(`The audit has ${opening.matching} cases, not ${cases}.`);

    const rows = [["Request", "Most cases matched", "Median", `Slowest of ${REQUESTS}`]];
    for (const [name, query] of Object.entries(QUERIES)) {
      const replies = [];
      for (let step = 0; step < REQUESTS; step++) replies.push(await timed(query(step)));
      const times = replies.map((reply) => reply.time).sort((a, b) => a - b);
      const matched = Math.max(...replies.map((reply) => reply.matching));
      rows.push([
        name,
        `${matched}`,
        ...[times[REQUESTS >> 1], times[REQUESTS - 1]].map((ms) => `${ms.toFixed(1)} ms`),
      ]);
    }
    printTable(rows);
    console.log(`Target: under ${TARGET_MS} ms. Opening the ${cases} cases first took ${opening.time.toFixed(0)} ms.`);
  });
}
