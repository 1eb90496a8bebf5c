// What the Python bridge adds to the CPU time of the model's own calls, in an audit of the lender.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { environment, examples } from "../lib/environments.mjs";

/** Times each call, and all that Python does between two calls. */
const CLOCK = `
import atexit, json, time
own, spent, last = score, {"calls": 0, "rows": 0, "model": 0, "python": 0}, None
def score(rows):
    global last
    start = time.process_time()
    chances = own(rows)
    spent["python"] += start - (last or start)
    last = time.process_time()
    spent.update(calls=spent["calls"] + 1, rows=spent["rows"] + len(rows), model=spent["model"] + last - start)
    return chances
atexit.register(lambda: json.dump(spent, open("spent.json", "w")))
`;
/** Runs a command, and prints the CPU time of it and its children. */
const TIMED = `import os, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(sum(os.times()[2:4]))`;
/** Python's own share of that, as it ends. */
const ENDED = `atexit.register(lambda: spent.update(process=time.process_time()))\n`;

/** @param {import("../bench.mjs").Context} context */
export default async function ({ shared, whyso, scratch: cwd }) {
  const python = environment("learners");
  for (const file of ["model.txt", "applicants.csv"]) copyFileSync(shared(`data/lender/${file}`), join(cwd, file));
  writeFileSync(join(cwd, "model.py"), examples("python.md")[0] + CLOCK + ENDED);
  const plan = `[recourse]
    table = "applicants.csv"
    model = "model.py"
    id = "id"
    logged = "score"
    ignore = ["sex"]
    threshold = 0.8
    people = 30
    [recourse.features]
    income = { direction = "up", step = 100 }
    savings = { direction = "up", step = 500 }
    card_use_pct = { direction = "down", step = 1 }
    debt_to_income_pct = { direction = "down", step = 1 }
    amount = { direction = "down", step = 500 }
    deposit = { direction = "up", step = 250 }`;
  writeFileSync(join(cwd, "plan.toml"), plan);
  const env = { ...process.env, WHYSO_PYTHON: python, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  const audit = [whyso, "audit", "plan.toml", "--project", "project", "--allow-code"];
  const all = Number(execFileSync(python, ["-c", TIMED, ...audit], { cwd, env, encoding: "utf8" }));
  const spent = JSON.parse(readFileSync(join(cwd, "spent.json"), "utf8"));
  const share = (/** @type {number} */ seconds) =>
    `${seconds.toFixed(2)} s, ${((100 * seconds) / spent.model).toFixed(1)}%`;
  console.log(`${spent.calls} calls with ${spent.rows} rows take the model ${spent.model.toFixed(2)} s of CPU`);
  console.log(`  the bridge in Python                          ${share(spent.python)}`);
  console.log(`  all of Whyso, with its search and the bridge  ${share(all - spent.process)}`);
}
