import type { RecoursePlan } from "../../api";
import { defineCheck, type Check } from "../check";
import Case from "./Case.svelte";
import Files from "./Files.svelte";
import Settings from "./Settings.svelte";

export const recourse: Check = defineCheck<RecoursePlan>({
  name: "recourse",
  title: "Recourse",
  question: "Can a person act on it?",
  how: "Finds the least costly change that turns a refusal around.",
  subject: {
    title: "A classifier",
    needs: "You have a table of people.",
    step: "People and model",
    file: (plan) => plan.recourse?.table,
    missing: (plan) => (plan.recourse?.table ? null : "a table"),
    suits: (set) => set.is_table,
    groups: { by: "a column of the recourse table", implied: (plan) => Boolean(plan.recourse?.protected.length) },
    preflight: true,
  },
  compares: "A cost model",
  words: "Advice",
  blank: (choices) => choices.recourse.blank,
  Settings,
  Case,
  Files,
  studyTable: {
    name: "comparisons",
    use: "The recourse check learns its cost models from them.",
    put(settings, comparisons) {
      const costs = settings.costs.some((cost) => cost !== "l1") ? settings.costs : ["l1", "additive"];
      Object.assign(settings, { comparisons, judge: null, costs });
    },
  },
  onremove({ recourse: settings }, name) {
    if (settings?.judge === name) settings.judge = null;
  },
});
