import type { Plan } from "../../api";
import { withEntry, without } from "../../lists";

/** Takes a responder or a language model out of the check, with the prompts that were written for that model. */
export function removeResponder(plan: Plan, name: string): void {
  plan.responder = withEntry(plan.responder, name, null);
  for (const [other, { llm }] of Object.entries(plan.responder)) if (llm === name) removeResponder(plan, other);
  if (plan.dialogue) plan.dialogue.responders = without(plan.dialogue.responders, name);
  if (plan.dialogue?.annotator === name) plan.dialogue.annotator = "tf-idf";
}
