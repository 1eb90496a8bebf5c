import type { ConceptsPlan } from "../../api";
import { defineCheck, type Check } from "../check";
import Case from "./Case.svelte";
import Files from "./Files.svelte";
import Findings from "./Findings.svelte";
import Settings from "./Settings.svelte";

export const concepts: Check = defineCheck<ConceptsPlan>({
  name: "concepts",
  title: "Concepts",
  question: "Does it name the real causes?",
  how: "Sets a concept in a causal graph, and grades each estimate of its effect.",
  subject: {
    title: "A text model",
    needs: "You need no file to begin.",
    step: "World, model and explainers",
    missing: (plan) => ((plan.concepts?.pairs ?? plan.concepts?.world) === "" ? "a file" : null),
    groups: { by: "a concept", member: "text" },
    preflight: false,
  },
  compares: "A method or model",
  words: "Text",
  blank: (choices) => choices.concepts.blank,
  Settings,
  Case,
  Findings,
  Files,
});
