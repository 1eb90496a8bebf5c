// Unsaved edits of a plan outlive a reload, each tab's own, and the latest outlive the window too.

import type { Plan } from "../api";

/** Texts that were typed for prompts, by language model and then by prompt. */
export type TypedPrompts = Record<string, Record<string, string>>;

export interface Edits {
  /** The saved plan that was edited, as JSON. */
  of: string;
  draft: Plan;
  prompts?: TypedPrompts;
}

const key = (project: string): string => `whyso.draft:${project}`;

/** Null forgets this tab's, and leaves another's. */
export function keepEdits(project: string, edits: Edits | null): void {
  const stores = [localStorage, sessionStorage];
  const own = sessionStorage.getItem(key(project));
  for (const store of stores) {
    if (edits) store.setItem(key(project), JSON.stringify(edits));
    else if (store.getItem(key(project)) === own) store.removeItem(key(project));
  }
}

export function keptEdits(project: string): Edits | null {
  const text = sessionStorage.getItem(key(project)) ?? localStorage.getItem(key(project));
  if (text) sessionStorage.setItem(key(project), text);
  return JSON.parse(text ?? "null") as Edits | null;
}
