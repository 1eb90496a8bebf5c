// `cheapest` beside the random search of dice-ml (Mothilal, Sharma and Tan 2020): Adult, the same
// logistic pipeline, the same 50 people and the same free features. dice-ml gets an environment of
// its own, in .tools/dice.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { audit } from "../lib/audits.mjs";
import { peerPython } from "../lib/peers.mjs";

const PACKAGES = ["dice-ml==0.12", "pandas==2.3.3", "onnxruntime"];
const MANY = 1000;
const FEATURES = ["education-num", "hours-per-week", "capital-gain", "workclass", "occupation"];

/** The CPU seconds of a program and all its threads. Node does not report a child's. */
const TIMER =
  "import os, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); print(sum(os.times()[2:4]))";

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {import("../bench.mjs").Context} context */
export default async function ({ shared, whyso, python, scratch }) {
  const [table, model] = [shared("data/adult/adult.data"), shared("models/tabular/adult_pipeline_logreg_zipmap.onnx")];
  const keys = `table = ${JSON.stringify(table)}\nmodel = ${JSON.stringify(model)}\npreset = "adult"`;
  const free = FEATURES.map((name) => `${name} = {}`).join("\n");
  /** @param {number} people */
  const plan = (people) => `seed = 7\n[recourse]\n${keys}\npeople = ${people}\n[recourse.features]\n${free}\n`;
  const ours = audit(whyso, join(scratch, "adult"), plan(50))("recourses");
  // dice-ml's setting up is not timed, so ours is taken off too. Fifty searches would be lost in its
  // noise; the larger sample holds those fifty.
  const [setUp, whole, many] = [1, 50, MANY + 1].map((people) => {
    const project = join(scratch, `timed-${people}`);
    writeFileSync(`${project}.toml`, plan(people));
    const command = ["-c", TIMER, whyso, "audit", `${project}.toml`, "--project", project];
    return Number(execFileSync(python, command, { encoding: "utf8" }));
  });

  const lists = [ours.map(({ row }) => row), FEATURES].map((list) => JSON.stringify(list));
  const output = execFileSync(peerPython(python, "dice", PACKAGES), [join(import.meta.dirname, "dice.py"), table, model, ...lists], {
    encoding: "utf8",
    env: { ...process.env, ORT_DISABLE_TELEMETRY: "1", TQDM_DISABLE: "1", OMP_NUM_THREADS: "1" },
  });
  /** @type {{seconds: number[], costs: number[]}} */
  const dice = JSON.parse(output.trim().split("\n").at(-1) ?? "");

  const found = ours.filter(({ status }) => status === "found");
  const [cost, diceCost] = [sum(found.map((row) => row.cost)) / found.length, sum(dice.costs) / dice.costs.length];
  const [each, diceEach] = [(1000 * (many - setUp)) / MANY, (1000 * sum(dice.seconds)) / dice.seconds.length];
  const [speed, share] = [diceEach / each, cost / diceCost];
  const proved = found.filter(({ optimal }) => optimal).length;
  console.log(`whyso    ${found.length} found (${proved} proved least), mean l1 ${cost.toFixed(3)}`);
  console.log(`         ${each.toFixed(1)} CPU ms a person; ${whole.toFixed(2)} s for all 50 with reading the table`);
  console.log(`dice-ml  ${dice.costs.length} found, mean l1 ${diceCost.toFixed(3)}`);
  console.log(`         ${diceEach.toFixed(1)} CPU ms a person; ${sum(dice.seconds).toFixed(2)} s for all 50 without`);
  console.log(`speed    ${speed.toFixed(1)} times (target: at least 10, ${speed >= 10 ? "met" : "missed"})`);
  console.log(`cost     ${share.toFixed(2)} of its (target: at most 0.25, ${share <= 0.25 ? "met" : "missed"})`);
}
