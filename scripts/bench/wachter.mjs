// `wachter` beside `cheapest` under `l1`, on models that give gradients and on trees, which give none.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { audit, printTable } from "../lib/audits.mjs";

const GERMAN = `wanted = "1"
ignore = ["true_label", "sklearn_label", "sklearn_p[1]", "sklearn_p[2]"]
features = { duration = {}, credit_amount = {}, installment_rate = {}, existing_credits = {}, savings = {}, other_debtors = {} }`;
const LENDER = `id = "id"
wanted = "1"
threshold = 0.8
ignore = ["sex", "score"]
[recourse.features]
${["income", "savings", "deposit"].map((name) => `${name}.direction = "up"`).join("\n")}
${["card_use_pct", "debt_to_income_pct", "amount", "inquiries_6m"].map((name) => `${name}.direction = "down"`).join("\n")}`;
/** Each has its model, its table and its keys. */
const MODELS = {
  "Adult, logistic": ["models/tabular/adult_pipeline_logreg_zipmap.onnx", "data/adult/adult.data", 'preset = "adult"'],
  "German Credit, a network": [
    "models/tabular/german_pipeline_mlp_int64_nozipmap.onnx",
    "models/tabular/german_pipeline_mlp_int64_nozipmap.csv",
    GERMAN,
  ],
  "the lender, boosted trees": ["data/lender/model.txt", "data/lender/applicants.csv", LENDER],
};

/** @param {Pick<import("../bench.mjs").Context, "shared" | "whyso" | "scratch" | "args">} context */
export default async function ({ shared, whyso, scratch, args: [people = "50"] }) {
  const results = Object.entries(MODELS).map(([name, [model, table, keys]], at) => {
    const project = join(scratch, `wachter-${at}`);
    const plan = `seed = 7\n[recourse]\nmodel = ${JSON.stringify(shared(model))}\ntable = ${JSON.stringify(shared(table))}
people = ${people}\nsearches = ["cheapest", "wachter"]\n${keys}\n`;
    const found = audit(whyso, project, plan)("recourses").filter(({ status }) => status === "found");
    const [least, own] = ["cheapest", "wachter"].map(
      (wanted) => new Map(found.filter(({ search }) => search === wanted).map(({ row, cost }) => [row, cost])),
    );
    const both = [...own.keys()].filter((row) => least.has(row));
    const [cheapest, wachter] = [least, own].map((costs) => both.reduce((sum, row) => sum + costs.get(row), 0));
    const said = execFileSync(whyso, ["doctor", `${project}.toml`], { encoding: "utf8" });
    const by = said.match(/`wachter`[^.]*(gradients|differences)/)?.[1] ?? "unknown";
    return { name, by, found: own.size, possible: least.size, ratio: wachter / cheapest };
  });
  printTable([
    ["model", "by", "found", "by `cheapest`", "cost over `cheapest`'s"],
    ...results.map(({ name, by, found, possible, ratio }) => [name, by, found, possible, ratio.toFixed(3)]),
  ]);
  return results;
}
