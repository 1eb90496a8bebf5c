// The time and memory of `cheapest` as free columns grow, for simulated people: on a grid for a small network, and
// exactly for a logistic model.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { peerPython } from "../lib/peers.mjs";

/** @param {import("../bench.mjs").Context} context */
export default async function ({ whyso, python, scratch }) {
  execFileSync(peerPython(python, "wide", ["onnx==1.24.0"]), [join(import.meta.dirname, "wide.py"), whyso, scratch], { stdio: "inherit" });
}
