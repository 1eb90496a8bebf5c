// How often each check's headline interval holds the truth, and how its honest and planted systems are judged.
// Each population is audited once, and the example `bench-coverage` then audits samples of its observations.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { audit, printTable } from "../lib/audits.mjs";
import { populations } from "../lib/populations.mjs";

const AUDITS = 1000;

/** @typedef {{check: string, size: number, limit: number | null, at_least: boolean, comparisons: number}} Terms */

/** The sample plan's sizes and limits, and the number of comparisons that it corrects each verdict for. */
const faithfulness = { check: "faithfulness", size: 200, limit: 0.1, at_least: true, comparisons: 54 };
const stability = { check: "stability", size: 200, limit: 0.5, at_least: true, comparisons: 54 };
const recourse = { check: "recourse", size: 80, limit: 0.8, at_least: true, comparisons: 18 };
const concepts = { check: "concepts", size: 50, limit: 0.25, at_least: false, comparisons: 6 };
const dialogue = { check: "dialogue", size: 30, limit: 0.25, at_least: true, comparisons: 6 };

/** @type {[population: string, terms: Terms, metric: string, subjects: string[]][]} */
const HEADLINES = [
  ["viewers", faithfulness, "informativeness_gain", ["rules", "planted-wrong-genre", "planted-same-for-all"]],
  ["viewers", stability, "responsiveness", ["rules", "planted-latest-event", "planted-same-for-all"]],
  ["shoppers", stability, "responsiveness", ["rules"]],
  // The sample sets no limit on these two. Chance moves `planted-at-random`, so only its gain shows the fault.
  ["viewers", stability, "responsiveness_gain", ["planted-at-random"]],
  ["viewers", { ...stability, limit: null, at_least: false }, "drop", ["rules"]],
  ["applicants", recourse, "success", ["l1"]],
  ["frozen-debts", recourse, "success", ["l1"]],
  ["texts", concepts, "error_distance", ["propagate", "planted-vendor"]],
  // The check's default size.
  ["texts", { ...concepts, size: 350 }, "error_distance", ["propagate", "planted-vendor"]],
  ["dialogues", dialogue, "alignment", ["simulated-assistant", "planted-recommends-at-once"]],
];

/**
 * For each check, a system that makes its worst cases unscorable, and the shares of them that it hides.
 * @type {[population: string, terms: Terms, metric: string, subject: string][]}
 */
const HIDERS = [
  ["viewers", faithfulness, "informativeness_gain", "rules"],
  ["viewers", stability, "responsiveness", "planted-latest-event"],
  ["frozen-debts", recourse, "success", "l1"],
  ["texts", concepts, "error_distance", "planted-vendor"],
  ["dialogues", dialogue, "alignment", "simulated-assistant"],
];
const HIDDEN = [0.05, 0.2, 0.5];

/**
 * Exported observations, as the example reads them.
 * @param {any[]} rows
 */
function bySource(rows) {
  /** @type {[Map<string, number>, Map<string, Record<string, [number, object][]>>]} */
  const [places, sources] = [new Map(), new Map()];
  for (const row of rows) {
    const { case: name, value, reason, applies, ...conditions } = row;
    const series = JSON.stringify({ ...conditions, check: undefined });
    const place = places.get(series) ?? places.size;
    places.set(series, place);
    // A dialogue's cases are called DIALOGUE:TURN.
    const [source] = name.split(":");
    const cases = sources.get(source) ?? {};
    const outcome = value === null ? { [applies ? "unscored" : "not_applicable"]: reason } : { scored: value };
    (cases[name] ??= []).push([place, outcome]);
    sources.set(source, cases);
  }
  return {
    series: [...places.keys()].map((series) => JSON.parse(series)),
    sources: [...sources.values()].map((cases) => Object.values(cases)),
  };
}

/** @param {import("../bench.mjs").Context} context */
export default function ({ whyso, example, scratch }) {
  const [program, sample] = [example("bench-coverage"), join(scratch, "sample")];
  execFileSync(whyso, ["demo", sample], { stdio: "ignore" });
  execFileSync(whyso, ["data", "get", "shop-1000", "-o", sample], { stdio: "ignore" });
  const observed = new Map();
  for (const [name, plan] of Object.entries(populations(sample))) {
    observed.set(name, audit(whyso, join(sample, name), `seed = 7\n${plan}`)("observations"));
  }

  /** @type {(name: string, terms: Terms, metric: string, subject: string, hidden: number) => any} */
  const audits = (name, terms, metric, subject, hidden) => {
    // Only the concept check's finding is made from its slices, which are the kinds of change.
    const needed = (/** @type {any} */ row) =>
      row.check === terms.check &&
      row.metric.replace(/_(least|most|unscored)$/, "") === metric &&
      row.subject === subject &&
      (row.group === null || row.check === "concepts");
    const population = bySource(observed.get(name).filter(needed));
    const input = JSON.stringify({ ...terms, ...population, metric, hidden, audits: AUDITS });
    const tally = JSON.parse(execFileSync(program, { input, encoding: "utf8" }));
    const share = (/** @type {string} */ count) => `${((100 * tally[count]) / AUDITS).toFixed(1)}%`;
    return { population, tally, share };
  };

  const table = [["Finding", "System", "Drawn", "Truth", "Covered", "Limit", "Met", "Not met", "Not met at the truth"]];
  for (const [name, terms, metric, subjects] of HEADLINES) {
    for (const subject of subjects) {
      const { population, tally, share } = audits(name, terms, metric, subject, 0);
      const limit = `${terms.at_least ? "≥" : "≤"} ${terms.limit}`;
      table.push([
        `${terms.check}, \`${metric}\``,
        `\`${subject}\`, ${name}`,
        `${terms.size} of ${population.sources.length}`,
        tally.truth.toFixed(3),
        share("covered"),
        ...(terms.limit === null ? ["", "", ""] : [limit, share("met"), share("not_met")]),
        share("not_met_at_truth"),
      ]);
    }
  }
  printTable(table);

  const hiding = [["Finding", "System", "Hidden", "Falsely met", "Were they left out"]];
  for (const [name, terms, metric, subject] of HIDERS) {
    for (const hidden of HIDDEN) {
      const { share } = audits(name, terms, metric, subject, hidden);
      const labels = [`${terms.check}, \`${metric}\``, `\`${subject}\`, ${name}`, `${100 * hidden}%`];
      hiding.push([...labels, share("met_at_truth"), share("met_by_scored")]);
    }
  }
  console.log();
  printTable(hiding);
}
