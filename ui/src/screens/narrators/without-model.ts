// Doing without the product's model, and taking it up again.

import type { Plan } from "../../api";
import { checksOf, recommender, setSettings, settingsOf } from "../../checks/planned";

interface Aside {
  model: string;
  item_ids: string | null;
  /** Each check's table as it was. */
  tables?: Record<string, object | null>;
}

const key = (project: string): string => `whyso.model:${project}`;

/** With no model nothing can be asked, so only logs stay in the plan's checks. The rest is kept for `takeUp`. */
export function setAside(project: string, plan: Plan): void {
  if (!plan.recommender) return;
  const { model, item_ids } = plan.recommender;
  const tables = Object.fromEntries(checksOf(recommender).map((check) => [check.name, settingsOf(plan, check)]));
  localStorage.setItem(key(project), JSON.stringify({ model, item_ids, tables } satisfies Aside));
  Object.assign(plan.recommender, { model: "none", item_ids: null });
  for (const check of checksOf(recommender)) {
    const settings = settingsOf(plan, check);
    if (settings && check.withoutModel) setSettings(plan, check, check.withoutModel(settings, plan));
  }
}

/** Where no model was set aside, none is chosen for the user. `known` are the narrators that a check can name. */
export function takeUp(project: string, plan: Plan, known: (name: string) => boolean): void {
  if (!plan.recommender) return;
  const aside = JSON.parse(localStorage.getItem(key(project)) ?? "null") as Aside | null;
  Object.assign(plan.recommender, { model: aside?.model ?? "", item_ids: aside?.item_ids ?? null });
  for (const check of checksOf(recommender)) {
    const before = aside?.tables?.[check.name];
    if (before && check.withModel) setSettings(plan, check, check.withModel(before, settingsOf(plan, check), known));
  }
}
