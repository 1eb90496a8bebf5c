// Edits of a plan's [recourse] table.

import type { Constraints, RecoursePlan } from "../../api";
import { toggled, withEntry } from "../../lists";

export type Role = "fixed" | "free" | "protected";

/** What holds: the plan's own, or where it says nothing, its preset's. */
export function inForce(plan: RecoursePlan, preset: RecoursePlan): Pick<RecoursePlan, "features" | "protected"> {
  if (!plan.preset) return plan;
  return {
    features: Object.keys(plan.features).length ? plan.features : preset.features,
    protected: plan.protected.length ? plan.protected : preset.protected,
  };
}

export function roleOf(plan: RecoursePlan, preset: RecoursePlan, column: string): Role {
  const now = inForce(plan, preset);
  return Object.hasOwn(now.features, column) ? "free" : now.protected.includes(column) ? "protected" : "fixed";
}

export function setRole(plan: RecoursePlan, preset: RecoursePlan, column: string, role: Role): void {
  const now = inForce(plan, preset);
  const free: Constraints = { direction: "any", min: null, max: null, step: null };
  const features = withEntry(now.features, column, role === "free" ? free : null);
  const guarded = toggled(now.protected, column, role === "protected");
  const wouldRefill =
    (isEmpty(features) && !isEmpty(preset.features)) ||
    (isEmpty(guarded) && preset.protected.some((name) => !Object.hasOwn(features, name)));
  if (plan.preset && wouldRefill) spellOut(plan, preset);
  Object.assign(plan, { features, protected: guarded });
}

const isEmpty = (value: unknown): boolean =>
  (value ?? "") === "" || (typeof value === "object" && Object.keys(value as object).length === 0);

/** A preset fills in whatever is empty, so a plan that means "none" takes the preset's keys as its own. */
function spellOut(plan: RecoursePlan, preset: RecoursePlan): void {
  const filled = Object.entries(preset).filter(([key]) => isEmpty(plan[key as keyof RecoursePlan]));
  Object.assign(plan, structuredClone(Object.fromEntries(filled)), {
    preset: null,
    names: { ...preset.names, ...plan.names },
    meanings: { ...structuredClone(preset.meanings), ...plan.meanings },
    read: { ...preset.read, ...plan.read },
  });
}

export function constrain(
  plan: RecoursePlan,
  preset: RecoursePlan,
  column: string,
  change: Partial<Constraints>,
): void {
  const { features } = inForce(plan, preset);
  const constraints = features[column];
  if (constraints) plan.features = { ...features, [column]: { ...constraints, ...change } };
}
