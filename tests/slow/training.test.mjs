// Real training from the command line: the trainer's Python is set up, encoders are fine-tuned and
// exported, and language models are tuned by DPO and served. Downloads stay in .tools/training.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { audit } from "../../scripts/lib/audits.mjs";
import { tools, windows } from "../../scripts/lib/shell.mjs";
import { startModels } from "../../scripts/llm.mjs";

const GENRES = ["Comedy", "Horror", "Western", "Drama"];
const scratch = mkdtempSync(join(tmpdir(), "whyso-slow-"));
process.env.WHYSO_HOME = join(tools, "training");
after(() => rmSync(scratch, { recursive: true, force: true }));

const whyso = (...args) =>
  execFileSync(process.env.WHYSO_BIN, args, { cwd: scratch, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
const read = (path) => JSON.parse(readFileSync(join(scratch, path), "utf8"));

// By these labels a sentence fits an item of its genre.
const labels = Array.from({ length: 480 }, (_, at) => {
  const [said, genre] = [GENRES[at % 4], GENRES[(at >> 2) % 2 ? (at >> 3) % 4 : at % 4]];
  const item = `{year=${1960 + ((at * 7) % 60)}, genres=${genre}}`;
  return `${said.toLowerCase()} films from ${1960 + (at >> 3)},"${item}",${Number(said === genre)}\n`;
});
writeFileSync(join(scratch, "labels.csv"), `text,item,label\n${labels.join("")}`);
const train = ["train", "judge", "labels.csv", "--task", "match", "--rule-pairs", "0"];

test("a fine-tuned judge learns its labels, and runs in Rust as it did in torch", () => {
  whyso(...train, "--base", "sentence-transformers/all-MiniLM-L6-v2", "--rate", "2e-4", "-o", "fine");
  const card = read("fine/match/card.json");
  assert.ok(card.logit_gap < 1e-3);
  assert.ok(card.held_out.agreement.strict_accuracy.estimate > 0.9);
});

test("ModernBERT-large trains with the paper's settings, on people's labels alone", () => {
  writeFileSync(join(scratch, "few.csv"), `text,item,label\n${labels.filter((_, at) => at % 7 === 0).join("")}`);
  whyso("train", "judge", "few.csv", "--task", "match", "--large", "--rule-pairs", "0", "--epochs", "1", "-o", "large");
  const { base, rule_pairs, training, logit_gap, held_out } = read("large/match/card.json");
  assert.deepEqual([base, rule_pairs, training.rate, training.batch], ["answerdotai/ModernBERT-large", 0, 2e-5, 8]);
  assert.ok(logit_gap < 1e-3 && held_out.agreement.strict_accuracy.scored > 20);
});

test("a head on a frozen encoder learns them too", () => {
  whyso(...train, "--head", "frozen", "-o", "frozen");
  assert.ok(read("frozen/match/card.json").held_out.agreement.strict_accuracy.estimate > 0.9);
});

/** Runs training/tiny.py in the trainer's own Python. */
function tiny(...args) {
  const home = join(process.env.WHYSO_HOME, "trainer");
  const folder = readdirSync(home).find((name) => existsSync(join(home, name, "ready")));
  const places = windows ? ["python.exe", "Scripts/python.exe"] : ["bin/python"];
  const python = places.map((place) => join(home, folder, place)).find(existsSync);
  const script = join(import.meta.dirname, "training", "tiny.py");
  return execFileSync(python, [script, ...args], { cwd: scratch, encoding: "utf8" });
}

describe("a narrator", () => {
  const base = join(tools, "models/SmolLM2-135M-Instruct");
  let url, stop, earlier;
  const served = async () => (await (await fetch(`${url}/api/tags`)).json()).models.map(({ name }) => name).sort();
  const rows = (project, table) =>
    whyso("export", project, table)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));

  before(async () => {
    ({ url, stop } = await startModels({ sizes: ["135M"] }));
    earlier = await served();
    const films = Array.from({ length: 40 }, (_, id) => `${id},Film ${id} (${1960 + id}),${GENRES[id % 4]}\n`);
    const likes = (user) =>
      films.flatMap((_, id) =>
        (id * id + user * id + 7 * user) % 11 < (id % 4 === user % 4 ? 6 : 1) ? `${user},${id}\n` : [],
      );
    writeFileSync(join(scratch, "films.csv"), `movieId,title,genres\n${films.join("")}`);
    writeFileSync(
      join(scratch, "likes.csv"),
      `userId,movieId\n${Array.from({ length: 40 }, (_, user) => likes(user).join("")).join("")}`,
    );
    const plan = `[recommender]
interactions = "likes.csv"
items = "films.csv"
users = 14
[llm.local]
url = "${url}"
model = "smollm2:135m"
[faithfulness]
methods = ["smallest"]
narrators = ["rules", "local"]
`;
    audit(process.env.WHYSO_BIN, join(scratch, "project"), plan);
    whyso(...train, "--head", "tf-idf", "-o", "picker");
  });

  after(async () => {
    for (const model of (await served()).filter((name) => name.includes("-tuned-") && !earlier.includes(name)))
      await fetch(`${url}/api/delete`, { method: "DELETE", body: JSON.stringify({ model }) });
    await stop();
  });

  test("goes from narratives to an adapter that Ollama serves, and a table", async () => {
    const search = ["--trials", "2", "--epochs", "1", "--samples", "1"];
    whyso("train", "narrator", "project", "--base", base, "--judge", "picker", ...search, "-o", "tuned");

    const tuning = read("tuned/tuning.json");
    assert.deepEqual(await served(), [...earlier, tuning.model].sort(), "only the picked trial stays");
    assert.equal(tuning.trials[tuning.picked].reward, Math.max(...tuning.trials.map(({ reward }) => reward)));
    assert.ok(existsSync(join(scratch, "tuned/adapter/adapter_model.safetensors")));
    assert.ok(tuning.table.find(({ metric }) => metric === "correctness").change.scored > 0);
    assert.deepEqual(new Set(rows("tuned/audit", "narratives").map(({ user }) => user)), new Set(tuning.users.test));
    assert.ok(rows("tuned/audit", "calls").some(({ model }) => model?.startsWith(`${tuning.model}@`)));
  });

  // Ollama can't put these adapters on SmolLM2, so the trainer serves them. Each layer has so many linear parts.
  for (const [kind, gguf, parts] of [
    ["qwen3", "qwen3", 7],
    ["gemma3", "gemma3", 7],
    ["ministral3", "mistral3", 7],
    ["gpt2", null, 4],
  ]) {
    test(`is tuned from a tiny random ${kind}, and graded without Ollama`, async () => {
      tiny("make", kind, base, kind);
      const [folder, before] = [`tuned-${kind}`, await served()];
      const settings = ["--samples", "0", "--rate", "1e-2", "--beta", "0.1", "--imitation", "1"];
      whyso("train", "narrator", "project", "--base", kind, "--judge", "picker", ...settings, "-o", folder);

      const { model, trials, notes } = read(`${folder}/tuning.json`);
      assert.deepEqual([model, trials.length, await served()], [null, 1, before]);
      assert.match(notes.join(" "), /the trainer ran the model/);
      const replies = (name) =>
        rows(`${folder}/audit`, "calls").flatMap((call) => (call.model === name ? call.reply : []));
      const texts = (name) => replies(name).map((reply) => JSON.parse(reply).choices[0].message.content);
      assert.ok(texts("untuned").length > 0 && texts("trial-1").some((text) => !texts("untuned").includes(text)));

      const adapter = JSON.parse(tiny("check", kind, `${folder}/adapter`));
      assert.deepEqual([adapter.gguf, adapter.weights], [gguf, 2 * 2 * parts]);
      assert.ok(adapter.moved > 1e-3);
      if (gguf) assert.ok(JSON.parse(tiny("share", kind)).every((gap) => gap < 1e-4));
      assert.equal(read(`${folder}/adapter/adapter_config.json`).base_model_name_or_path, kind);
    });
  }
});
