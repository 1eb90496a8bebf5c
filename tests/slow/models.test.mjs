// Models as teams really keep and serve them, against their own libraries, MLServer and `mlflow models serve`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { environment, examples } from "../../scripts/lib/environments.mjs";
import { root } from "../../scripts/lib/shell.mjs";

const shared = (path) => join(root, "..", "shared", path);
const skip = !existsSync(shared("data")) && process.env.CI !== "true" && "the shared folder is missing";
const source = (name) => join(root, "tests", "slow", "models", name);
const scratch = mkdtempSync(join(tmpdir(), "whyso-slow-"));
after(() => rmSync(scratch, { recursive: true, force: true }));
const [CLASSIFIER, ALS, SEQUENCE] = examples("python.md");

/** A folder in which programs run with one environment's Python. */
function desk(name, python) {
  const cwd = join(scratch, name);
  mkdirSync(cwd);
  const env = {
    ...process.env,
    ...{ WHYSO_HOME: join(scratch, "home"), WHYSO_PYTHON: python, PYTHONDONTWRITEBYTECODE: "1", PYTHONPATH: cwd },
    ...{ OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MLFLOW_DISABLE_TELEMETRY: "true" },
    PATH: dirname(python) + delimiter + process.env.PATH,
  };
  const run = (program, args, input) =>
    execFileSync(program, args, { cwd, env, input: JSON.stringify(input ?? null), encoding: "utf8", stdio: "pipe" });
  const whyso = (...args) => run(resolve(process.env.WHYSO_BIN), args);
  const write = (file, text) => writeFileSync(join(cwd, file), text);
  return {
    cwd,
    write,
    python: (args, input) => run(python, args, input),
    audit(plan, table) {
      const project = mkdtempSync(join(cwd, "project-"));
      write("plan.toml", plan);
      whyso("audit", "plan.toml", "--project", project, "--allow-code");
      return whyso("export", project, table).trim().split("\n").map(JSON.parse);
    },
    /** Starts a server, and waits until it answers at `url`. Its log is a file, since a pipe would fill during an audit. */
    async serve(t, url, program, ...args) {
      const log = join(mkdtempSync(join(scratch, "server-")), "log");
      const file = openSync(log, "w");
      const server = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", file, file] });
      t.after(() => server.exitCode ?? process.kill(-server.pid, "SIGKILL"));
      while (!(await fetch(url).catch(() => null))?.ok) {
        assert.equal(server.exitCode, null, readFileSync(log, "utf8"));
        await setTimeout(500);
      }
    },
  };
}

/** Neither server can be told to take any port. */
async function freePort() {
  const finder = createServer().listen(0, "127.0.0.1");
  await once(finder, "listening");
  const { port } = finder.address();
  await once(finder.close(), "close");
  return port;
}

async function mlflow(t, at, model) {
  const port = await freePort();
  const args = `models serve -m ${model} --env-manager local -h 127.0.0.1 -p ${port}`.split(" ");
  await at.serve(t, `http://127.0.0.1:${port}/ping`, "mlflow", ...args);
  return `http://127.0.0.1:${port}/invocations`;
}

async function mlserver(t, at, implementation, uri) {
  const ports = { host: "127.0.0.1", http_port: await freePort(), grpc_port: 0, metrics_endpoint: null };
  at.write("settings.json", JSON.stringify({ ...ports, parallel_workers: 0, debug: false }));
  at.write("model-settings.json", JSON.stringify({ name: "lender", implementation, parameters: { uri } }));
  const url = `http://127.0.0.1:${ports.http_port}/v2/models/lender`;
  await at.serve(t, `${url}/ready`, join(dirname(environment("mlserver")), "mlserver"), "start", ".");
  return `${url}/infer`;
}

test("the lender refuses the same people in every form, and each recourse wins in LightGBM", { skip }, async (t) => {
  const [at, lender] = [desk("lender", environment("learners")), shared("data/lender")];
  for (const file of ["model.txt", "model.onnx", "applicants.csv"])
    copyFileSync(join(lender, file), join(at.cwd, file));
  at.write("model.py", CLASSIFIER);
  at.python([source("lender.py"), "save", lender]);
  const urls = [await mlflow(t, at, "mlflow")];
  urls.push(await mlserver(t, at, "mlserver_lightgbm.LightGBMModel", "model.txt"));

  for (const model of ["model.onnx", "model.py", "model.pkl", "model.joblib", "mlflow", ...urls]) {
    const plan = `[recourse]
      table = "applicants.csv"
      model = "${model}"
      ${model === "model.py" ? "" : 'wanted = "1"'}
      id = "id"
      logged = "score"
      ignore = ["sex"]
      threshold = 0.8
      people = 3000
      budget = 100
      features.savings = { direction = "up", step = 8000 }
      features.card_use_pct = { direction = "down", step = 20 }`;
    const rows = at.audit(plan, "recourses");
    const { refused, least } = JSON.parse(at.python([source("lender.py"), "judge", lender], rows));
    const found = rows.filter((row) => row.status === "found").length;
    t.diagnostic(`${model}: ${rows.length} refused and ${found} recourses, whose least chance is ${least}`);
    assert.deepEqual(
      rows.map((row) => row.id),
      refused,
    );
    assert.ok(found > refused.length / 4 && least >= 0.8);
  }
});

test("models with categories give in Whyso what they give at home", async (t) => {
  const at = desk("categories", environment("learners"));
  const saved = Object.entries(JSON.parse(at.python([source("categories.py")])));
  const models = saved.map(([model, wanted]) => [model, `${model}.csv`, wanted]);
  models.push([await mlflow(t, at, "flavour"), "decided.csv", "good"]);
  models.push([await mlserver(t, at, "mlserver_sklearn.SKLearnModel", "plain.joblib"), "flavour.csv", "good"]);
  for (const [model, table, wanted] of models) {
    await t.test(model, () => {
      const keys = `table = "${table}"\nmodel = "${model}"\nwanted = "${wanted}"\nlogged = "logged"\npeople = 5`;
      const rows = at.audit(`[recourse]\n${keys}\nfeatures = { income = { step = 5 }, job = {} }`, "recourses");
      assert.equal(rows.filter((row) => row.status === "found").length, 5);
    });
  }
});

for (const [kind, code, libraries] of [
  ["als", ALS, "learners"],
  ["sequence", SEQUENCE, "torch"],
]) {
  test(`the manual's function for ${kind} gives sets that hold`, { skip }, (t) => {
    const [at, ratings] = [desk(kind, environment(libraries)), shared("data/ml-latest-small/ratings.csv")];
    assert.ok(code.trim().split("\n").length < 15);
    at.write("model.py", code);
    copyFileSync(source("network.py"), join(at.cwd, "network.py"));
    at.python([source("recommenders.py"), kind, ratings]);
    const keys = `interactions = ${JSON.stringify(ratings)}\nmin_rating = 4\nusers = 20`;
    const plan = `[recommender]\n${keys}\nmodel = "model.py"\nitem_ids = "item_ids.txt"\n[faithfulness]`;
    const found = at.audit(`${plan}\nmethods = ["smallest"]`, "removals").filter((row) => row.status === "found");
    t.diagnostic(`sets for ${found.length} of 20 users`);
    assert.ok(found.length >= 15);
    assert.ok(JSON.parse(at.python([source("recommenders.py"), "replay", ratings], found)).every(Boolean));
  });
}

test("a text classifier that the hub has only as safetensors is explained by its name", () => {
  const at = desk("text", environment("torch"));
  const name = "distilbert/distilbert-base-uncased-finetuned-sst-2-english";
  const plan = `[concepts]\nmodel = "${name}"\ntexts = 3\npool = 8\ntraining = 20\nchanges = 1\nmethods = ["pool-mean"]`;
  const pairs = at.audit(plan, "test_texts");
  const own = `import json, sys, transformers
classify = transformers.pipeline("text-classification", sys.argv[1], top_k=None)
print(json.dumps([sorted(row, key=lambda one: one["label"])[1]["score"] for row in classify(json.load(sys.stdin))]))`;
  const texts = pairs.map((pair) => pair.text);
  const chances = JSON.parse(at.python(["-c", own, join(scratch, "home/models", name)], texts));
  assert.equal(pairs.length, 3);
  pairs.forEach((pair, row) => assert.ok(Math.abs(pair.prediction[1] - chances[row]) < 1e-5));
});
