// How often a judge's corrected interval holds the truth, in 1,000 simulated studies a scene.

import { execFileSync } from "node:child_process";

/** @param {import("../bench.mjs").Context} context */
export default function ({ example }) {
  execFileSync(example("bench-correction"), { stdio: "inherit" });
}
