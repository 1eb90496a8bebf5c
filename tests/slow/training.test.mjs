// Real training from the command line: the trainer's Python is set up, a small encoder is fine-tuned
// and exported, and SmolLM2 is tuned by DPO and served. Downloads stay in .tools/training.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { audit } from "../../scripts/lib/audits.mjs";
import { tools } from "../../scripts/lib/shell.mjs";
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

test("a head on a frozen encoder learns them too", () => {
  whyso(...train, "--head", "frozen", "-o", "frozen");
  assert.ok(read("frozen/match/card.json").held_out.agreement.strict_accuracy.estimate > 0.9);
});

test("a narrator goes from narratives to a served adapter and a table", async (context) => {
  const { url, stop } = await startModels({ sizes: ["135M"] });
  const served = async () => (await (await fetch(`${url}/api/tags`)).json()).models.map(({ name }) => name);
  const earlier = await served();
  context.after(async () => {
    for (const model of (await served()).filter((name) => name.includes("-tuned-") && !earlier.includes(name)))
      await fetch(`${url}/api/delete`, { method: "DELETE", body: JSON.stringify({ model }) });
    await stop();
  });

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
  const base = join(tools, "models/SmolLM2-135M-Instruct");
  const search = ["--trials", "2", "--epochs", "1", "--samples", "1"];
  whyso("train", "narrator", "project", "--base", base, "--judge", "picker", ...search, "-o", "tuned");

  const tuning = read("tuned/tuning.json");
  assert.deepEqual((await served()).sort(), [...earlier, tuning.model].sort(), "only the picked trial stays");
  assert.equal(tuning.trials[tuning.picked].reward, Math.max(...tuning.trials.map(({ reward }) => reward)));
  assert.ok(existsSync(join(scratch, "tuned/adapter/adapter_model.safetensors")));
  assert.ok(tuning.table.find(({ metric }) => metric === "correctness").change.scored > 0);
  const rows = (table) =>
    whyso("export", "tuned/audit", table)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  assert.deepEqual(new Set(rows("narratives").map(({ user }) => user)), new Set(tuning.users.test));
  assert.ok(rows("calls").some(({ model }) => model === tuning.model));
});
