// The narrators and judges that a plan defines for itself.

import type { Choice, Plan, PlanChoices } from "../../api";
import { checks } from "../../checks";
import { withEntry } from "../../lists";

/** The built-in choices, with the plan's own after them. */
export function withOwn(choices: PlanChoices, plan: Plan): PlanChoices {
  const models: Choice[] = Object.entries(plan.llm).map(([name, { model, url }]) => ({
    name,
    description: `The language model ${model} at ${url}.`,
  }));
  const others: Choice[] = Object.entries(plan.narrator).map(([name, { url }]) => ({
    name,
    description: url === null ? "What your product really showed." : `Your product’s writer at ${url}.`,
  }));
  return {
    ...choices,
    narrators: [...choices.narrators, ...models, ...others],
    judges: [...choices.judges, ...models],
  };
}

/** All that the plan defines by name, its checks' own included. */
export function definedIn(plan: Plan): Record<string, { url: string | null }> {
  return Object.assign({}, plan.llm, plan.narrator, ...checks.map((check) => check.defined?.(plan)));
}

/** Takes a narrator out of the plan, and out of every check that names it. */
export function forget(name: string, plan: Plan): void {
  plan.llm = withEntry(plan.llm, name, null);
  plan.narrator = withEntry(plan.narrator, name, null);
  for (const check of checks) check.onremove?.(plan, name);
}

/** Whether running the plan could send data to a server. */
export function namesServers(plan: Plan): boolean {
  const endpoints = Object.values(definedIn(plan)).some(({ url }) => url !== null);
  const tables = Object.values(plan).flat() as ({ model?: unknown } | null)[];
  return endpoints || tables.some((table) => typeof table?.model === "string" && /^https?:\/\//.test(table.model));
}
