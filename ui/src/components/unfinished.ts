// What is on the screen but has not reached the form's value, such as text that is no number.

import type { Attachment } from "svelte/attachments";

const marked = new Set<HTMLElement>();

/** Marks an element that the user must deal with before anything is saved or run. */
export const unfinished: Attachment<HTMLElement> = (element) => {
  marked.add(element);
  return () => void marked.delete(element);
};

/** Whether nothing is unfinished. Otherwise it takes the user to the first thing that is. */
export function allFinished(within: Node = document): boolean {
  const first = [...marked].find((element) => within.contains(element));
  first?.scrollIntoView({ block: "center" });
  first?.focus();
  return !first;
}
