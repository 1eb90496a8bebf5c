// The checks and subjects that a plan holds.

import type { Plan, PlanChoices } from "../api";
import { checks } from ".";
import type { Check, Subject } from "./check";

export const recommender: Subject = {
  title: "A recommender",
  needs: "You have ratings or clicks.",
  file: (plan) => plan.recommender?.interactions,
  missing(plan) {
    if (!plan.recommender?.interactions) return "a ratings file";
    if (!needsRecommender(plan)) return "a check";
    return plan.recommender.model ? null : "a model";
  },
  suits: (set) => !checks.some(({ subject }) => subject?.suits?.(set)),
  groups: { by: "“history” for the length of a history" },
  preflight: true,
};

export const checkNamed = (name: string): Check | undefined => checks.find((check) => check.name === name);

export const checksOf = (subject: Subject): Check[] =>
  checks.filter((check) => (check.subject ?? recommender) === subject);

export const settingsOf = (plan: Plan, { name }: Check): object | null => Reflect.get(plan, name) ?? null;

export function setSettings(plan: Plan, { name }: Check, settings: object | null): void {
  Object.assign(plan, { [name]: settings });
}

export function subjectsOf(plan: Plan): Subject[] {
  const own = checks.flatMap((check) => (settingsOf(plan, check) && check.subject) ?? []);
  return plan.recommender ? [recommender, ...own] : own;
}

export function needsRecommender(plan: Plan): boolean {
  return checks.some((check) => {
    const settings = settingsOf(plan, check);
    return settings && (!check.subject || check.asksRecommender?.(settings));
  });
}

const setAside = new WeakMap<Plan, Plan["recommender"]>();

/**
 * Gives the plan a recommender while a check needs one. One that is taken out comes back as it was. A new one has no
 * model yet, since a check with a subject of its own asks about the product's.
 */
export function fitRecommender(plan: Plan, choices: PlanChoices): void {
  if (plan.recommender) setAside.set(plan, plan.recommender);
  const blank = choices.blank.recommender && { ...structuredClone(choices.blank.recommender), model: "" };
  plan.recommender = needsRecommender(plan) ? (setAside.get(plan) ?? blank) : null;
}

/** Puts a check in the plan, with a recommender if it needs one, or takes it out. */
export function include(plan: Plan, check: Check, choices: PlanChoices, wanted: boolean): void {
  setSettings(plan, check, wanted ? (settingsOf(plan, check) ?? structuredClone(check.blank(choices))) : null);
  if (needsRecommender(plan)) plan.recommender ??= structuredClone(choices.blank.recommender);
}
