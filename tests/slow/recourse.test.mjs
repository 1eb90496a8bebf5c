// A real language model as the judge of which change is harder. WHYSO_TEST_JUDGE names its size.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { audit, figure } from "../../scripts/lib/audits.mjs";
import { startModels } from "../../scripts/llm.mjs";

const PAIRS = 20;
const size = process.env.WHYSO_TEST_JUDGE ?? "360M";
const scratch = mkdtempSync(join(tmpdir(), "whyso-slow-"));
process.env.WHYSO_HOME = join(scratch, "home");
const { url, stop } = await startModels({ sizes: [size] });
after(async () => {
  await stop();
  rmSync(scratch, { recursive: true, force: true });
});

test("a real model compares changes in both orders, and a cost is fitted to its answers", (context) => {
  const simulated = Array.from({ length: 300 }, (_, at) => {
    const [hours, school] = [20 + ((at * 7) % 31), 8 + ((at * 5) % 9)];
    return `${hours},${school},${hours + 4 * school > 90 ? "yes" : "no"}\n`;
  });
  writeFileSync(join(scratch, "people.csv"), `work hours,school years,loan\n${simulated.join("")}`);
  const plan = `seed = 7
[llm.local]
url = "${url}"
model = "smollm2:${size.toLowerCase()}"
grading = "margin"
concurrency = 1
timeout_seconds = 600
[recourse]
table = "people.csv"
simulated = true
outcome = "loan"
wanted = "yes"
costs = ["l1", "additive"]
judge = "local"
pairs = ${PAIRS}
reasoning = false
[recourse.features]
"work hours" = { direction = "up" }
"school years" = { direction = "up" }
`;
  const table = audit(process.env.WHYSO_BIN, join(scratch, "project"), plan);
  const [comparisons, findings] = [table("comparisons"), table("findings")];
  assert.equal(comparisons.length, PAIRS);
  assert.ok(comparisons.every(({ calls }) => new Set(calls).size === 2));
  assert.ok(comparisons.filter(({ harder }) => harder !== null).length > PAIRS / 2);
  assert.ok(table("recourses").every((row) => row.status === "found" && row.chance_after > 0.5));
  for (const metric of ["ties", "flips"]) context.diagnostic(`${metric}: ${figure(findings, { metric })}`);
  for (const subject of ["l1", "additive"])
    context.diagnostic(`held-out accuracy of ${subject}: ${figure(findings, { subject, metric: "accuracy" })}`);
  context.diagnostic(`pairs with a verdict: ${comparisons.filter(({ harder }) => harder !== null).length}`);
});
