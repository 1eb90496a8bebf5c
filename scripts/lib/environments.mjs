// Python environments with real models' libraries, for slow tests and benchmarks. They stay in .tools, or where
// WHYSO_TEST_ENVIRONMENTS says.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { systemPython } from "./python.mjs";
import { executable, onPath, root, run, tools, windows } from "./shell.mjs";

const LEARNERS = ["scikit-learn==1.9.1", "lightgbm==4.7.0", "pandas==3.1.2"];
const XGBOOST = process.platform === "darwin" ? "xgboost" : "xgboost-cpu";
const PACKAGES = {
  learners: [...LEARNERS, `${XGBOOST}==3.2.0`, "catboost==1.2.10", "implicit==0.7.3", "mlflow==3.19.0"],
  mlserver: [...LEARNERS, "mlserver==1.7.1", "mlserver-sklearn==1.7.1", "mlserver-lightgbm==1.7.1"],
  torch: ["pandas==3.1.2", "torch==2.13.0", "transformers==5.27.1"],
};

/**
 * Its interpreter.
 * @param {keyof PACKAGES} name
 */
export function environment(name) {
  const folder = join(process.env.WHYSO_TEST_ENVIRONMENTS ?? tools, name);
  const python = join(folder, windows ? "Scripts" : "bin", executable("python"));
  const [installed, wanted] = [join(folder, "installed.txt"), PACKAGES[name].join("\n")];
  if (existsSync(installed) && readFileSync(installed, "utf8") === wanted) return python;
  const hint = "Check the connection, then try again.";
  // PyPI's torch brings gigabytes of CUDA to Linux.
  if (name === "torch" && process.platform === "linux" && onPath("micromamba")) {
    const packages = ["python=3.12", "pip", "pytorch-cpu=2.13.0"];
    run(["micromamba", ["create", "--yes", "--quiet", "-c", "conda-forge", "-p", folder, ...packages]], hint);
  } else {
    run([systemPython() ?? "python3", ["-m", "venv", "--clear", folder]], hint);
  }
  run([python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...PACKAGES[name]]], hint);
  writeFileSync(installed, wanted);
  return python;
}

/**
 * The Python examples of a page of the manual.
 * @param {string} page
 */
export function examples(page) {
  const text = readFileSync(join(root, "docs", page), "utf8");
  return [...text.matchAll(/^```python\n([^]*?)^```/gm)].map(([, code]) => code);
}
