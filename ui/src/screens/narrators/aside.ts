// Doing without the product's model, and taking it up again.

import type { Plan } from "../../api/types";

interface Aside {
  model: string;
  item_ids: string | null;
  narrators: string[];
  stability: Plan["stability"];
}

const key = (project: string): string => `whyso.model:${project}`;

/** With no model nothing can be asked, so only logs stay in the plan's checks. The rest is kept for `takeUp`. */
export function setAside(project: string, plan: Plan): void {
  if (!plan.recommender) return;
  const { model, item_ids } = plan.recommender;
  const aside: Aside = { model, item_ids, narrators: plan.faithfulness?.narrators ?? [], stability: plan.stability };
  localStorage.setItem(key(project), JSON.stringify(aside));
  Object.assign(plan.recommender, { model: "none", item_ids: null });
  if (!plan.faithfulness) return;
  plan.faithfulness.narrators = Object.keys(plan.narrator).filter((name) => plan.narrator[name]?.url === null);
  plan.stability = null;
}

/** Where no model was set aside, none is chosen for the user. `known` are the narrators that a check can name. */
export function takeUp(project: string, plan: Plan, known: (name: string) => boolean): void {
  if (!plan.recommender) return;
  const aside = JSON.parse(localStorage.getItem(key(project)) ?? "null") as Aside | null;
  Object.assign(plan.recommender, { model: aside?.model ?? "", item_ids: aside?.item_ids ?? null });
  if (!aside) return;
  plan.stability ??= aside.stability && { ...aside.stability, narrators: aside.stability.narrators.filter(known) };
  if (plan.faithfulness)
    plan.faithfulness.narrators = [...new Set([...aside.narrators.filter(known), ...plan.faithfulness.narrators])];
}
