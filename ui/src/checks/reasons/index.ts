import type { ReasonsPlan } from "../../api";
import { defineCheck, type Check } from "../check";
import Case from "./Case.svelte";
import Files from "./Files.svelte";
import { kindOf, missing, ofKind } from "./makers";
import Settings from "./Settings.svelte";

export const reasons: Check = defineCheck<ReasonsPlan>({
  name: "reasons",
  title: "Reasons",
  question: "Did what it named really decide it?",
  how: "Undoes what an explanation names, and asks the model again.",
  subject: {
    title: "A product’s explanations",
    lead: {
      title: "Test the explanations that my product shows",
      text: "“Because you watched…”, a lender’s reason codes, or a language model’s rationale.",
    },
    needs: "You have what was shown, and the model that decided.",
    step: "The decision, and what was said of it",
    file: (plan) =>
      plan.reasons?.flatMap(({ shown, table, texts }) => [...Object.values(shown), table, texts]).find(Boolean) ??
      undefined,
    missing: (plan) => plan.reasons?.map(missing).find(Boolean) ?? null,
    groups: {
      by: "a column of a decision maker’s table",
      implied: (plan) => Boolean(plan.reasons?.some((maker) => maker.protected.length || maker.groups.length)),
    },
    preflight: true,
  },
  asksRecommender: (makers) => makers.some((maker) => kindOf(maker) === "recommendation"),
  compares: "A system",
  blank: (choices) => [ofKind(choices.reasons.blank, "recommendation")],
  Settings,
  Case,
  Files,
  onremove(plan, name) {
    for (const maker of plan.reasons ?? []) {
      if (maker.llm === name) maker.llm = "";
      if (maker.reader === name) maker.reader = null;
    }
  },
});
