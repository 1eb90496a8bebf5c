// Whyso's scorer of trees beside LightGBM, XGBoost and ONNX Runtime, each on one thread.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { peerPython } from "../lib/peers.mjs";

const PACKAGES = ["lightgbm==4.7.0", "xgboost==3.2.0", "onnxruntime", "pandas"];

/** @param {import("../bench.mjs").Context} context */
export default async function ({ shared, example, python, scratch }) {
  const command = [join(import.meta.dirname, "boosters.py"), example("score"), shared("data/lender"), scratch];
  execFileSync(peerPython(python, "boosters", PACKAGES), command, {
    stdio: "inherit",
    env: { ...process.env, ORT_DISABLE_TELEMETRY: "1", OMP_NUM_THREADS: "1" },
  });
}
