// Unsaved edits of a plan outlive the window, for as long as the saved plan stays what it was.

import type { Plan, ProjectView } from "../api/types";

const key = (view: ProjectView): string => `whyso.draft:${view.path}`;

/** Null forgets it. */
export function keepDraft(view: ProjectView, draft: Plan | null): void {
  if (draft) localStorage.setItem(key(view), JSON.stringify({ of: JSON.stringify(view.plan), draft }));
  else localStorage.removeItem(key(view));
}

export function keptDraft(view: ProjectView): Plan | null {
  const kept = JSON.parse(localStorage.getItem(key(view)) ?? "null") as { of: string; draft: Plan } | null;
  return kept?.of === JSON.stringify(view.plan) ? kept.draft : null;
}
