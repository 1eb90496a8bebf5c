// The narrators and judges that a plan defines for itself.

import type { Choice, Plan, PlanChoices } from "../../api/types";

const RESERVED = /^(rules|people|annotator|planted-.*)$/;

/** The built-in choices, with the plan's own after them. */
export function withOwn(choices: PlanChoices, plan: Plan): PlanChoices {
  const models: Choice[] = Object.entries(plan.llm).map(([name, { model, url }]) => ({
    name,
    description: `The language model ${model} at ${url}.`,
  }));
  const others: Choice[] = Object.entries(plan.narrator).map(([name, { url }]) => ({
    name,
    description: url === null ? "What your product really showed." : `Your product’s narrator at ${url}.`,
  }));
  const named = [...choices.judges, ...models];
  const folders: Choice[] = (plan.faithfulness ? [plan.faithfulness.judge, ...plan.faithfulness.other_judges] : [])
    .filter((name) => !named.some((judge) => judge.name === name))
    .map((name) => ({ name, description: "A trained judge. The Judges screen offers others." }));
  return {
    ...choices,
    narrators: [...choices.narrators, ...models, ...others],
    judges: [...named, ...folders],
  };
}

/** Why a new narrator can't have this name, if it can't. */
export function nameProblem(name: string, plan: Plan): string | null {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u.test(name)) return "Use letters, digits, - and _.";
  if (RESERVED.test(name)) return "That name is reserved.";
  return name in plan.llm || name in plan.narrator || name in plan.responder ? "That name is taken." : null;
}

/** `wanted`, or it with the first number that makes it free. */
export function freeName(wanted: string, plan: Plan): string {
  let name = wanted;
  for (let number = 2; nameProblem(name, plan); number++) name = `${wanted}-${number}`;
  return name;
}

/** Takes a narrator out of the plan, and out of every check that names it. */
export function forget(name: string, plan: Plan): void {
  const others = (names: string[]): string[] => names.filter((other) => other !== name);
  const without = <Value>(table: Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(Object.entries(table).filter(([other]) => other !== name));
  plan.llm = without(plan.llm);
  plan.narrator = without(plan.narrator);
  plan.responder = without(plan.responder);
  for (const [other, { llm }] of Object.entries(plan.responder)) if (llm === name) forget(other, plan);
  if (plan.dialogue) plan.dialogue.responders = others(plan.dialogue.responders);
  if (plan.dialogue?.annotator === name) plan.dialogue.annotator = "tf-idf";
  for (const check of [plan.faithfulness, plan.stability]) if (check) check.narrators = others(check.narrators);
  if (plan.recourse?.judge === name) plan.recourse.judge = null;
  if (!plan.faithfulness) return;
  const [judge = "rules", ...rest] = others([plan.faithfulness.judge, ...plan.faithfulness.other_judges]);
  Object.assign(plan.faithfulness, { judge, other_judges: rest });
}

/** Whether running the plan could send data to a server. */
export function namesServers(plan: Plan): boolean {
  const endpoints = [...Object.values(plan.narrator), ...Object.values(plan.responder)].some(({ url }) => url !== null);
  return endpoints || Object.keys(plan.llm).length > 0 || /^https?:\/\//.test(plan.recommender?.model ?? "");
}
