// How soon the real window is usable, and how soon a first start has the sample ready. The times
// include WebDriver's own, on a virtual display without a GPU.

import { printTable } from "../lib/audits.mjs";
import { ensureSystem } from "../lib/system.mjs";

const ROUNDS = 5;

/** @param {import("../bench.mjs").Context} context */
export default async function launch({ desktop: build }) {
  ensureSystem(["window", "window-tests"]);
  const { Desktop } = await import(new URL("../../tests/window/driver.mjs", import.meta.url).href);
  const program = build();
  /** @type {Record<string, number[]>} */
  const times = {};
  /** @type {<T>(name: string, steps: () => Promise<T>) => Promise<T>} */
  const timed = async (name, steps) => {
    const start = performance.now();
    const result = await steps();
    (times[name] ??= []).push((performance.now() - start) / 1000);
    return result;
  };

  for (let round = 0; round < ROUNDS; round++) {
    const desktop = new Desktop();
    /** @type {(args: string[], selector: string, text?: string) => Promise<any>} */
    const open = async (args, selector, text) => {
      const page = await desktop.openWindow(args, program);
      await page.find(selector, text);
      return page;
    };
    try {
      await desktop.start();
      const first = await timed("a first launch, to the welcome screen", () => open([], "button", "Open the sample"));
      await timed("from a click to the sample's findings", () => first.openSample());
      await first.close();
      const sample = `${desktop.env.WHYSO_HOME}/Sample`;
      await (
        await timed("a launch with the sample, to its findings", () => open([sample], '[aria-label="Audited systems"]'))
      ).close();
    } finally {
      await desktop.close();
    }
  }
  const rows = Object.entries(times).map(([name, seconds]) => {
    seconds.sort((a, b) => a - b);
    return [name, seconds[ROUNDS >> 1].toFixed(2), seconds[ROUNDS - 1].toFixed(2)];
  });
  printTable([["Seconds", `Median of ${ROUNDS}`, "Slowest"], ...rows]);
}
