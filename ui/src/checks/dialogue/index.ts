import type { DialoguePlan } from "../../api";
import { defineCheck, type Check } from "../check";
import Case from "./Case.svelte";
import Files from "./Files.svelte";
import { removeResponder } from "./removal";
import Settings from "./Settings.svelte";

export const dialogue: Check = defineCheck<DialoguePlan>({
  name: "dialogue",
  title: "Dialogue",
  question: "Does it converse like a person?",
  how: "Sets each reply’s strategy beside a human recommender’s.",
  subject: {
    title: "A chat assistant",
    needs: "You have chat logs.",
    step: "Dialogues and assistants",
    file: (plan) => plan.dialogue?.dialogues,
    missing: (plan) => (plan.dialogue?.dialogues ? null : "a file of dialogues"),
    suits: (set) => set.is_dialogues,
    groups: { by: "“turns” for the length of a dialogue", member: "dialogue" },
    preflight: true,
  },
  compares: "An assistant",
  facets: { responder: "assistant" },
  words: "Reply",
  blank: (choices) => choices.dialogue.blank,
  Settings,
  Case,
  Files,
  studyTable: {
    name: "preferences",
    use: "The dialogue check tests its measure of alignment against them.",
    put: (settings, path) => (settings.preferences = path),
  },
  defined: (plan) => plan.responder,
  onadd(plan, name) {
    // Beside a faithfulness check, a new language model is taken to be a narrator.
    if (name in plan.llm && !plan.faithfulness) plan.dialogue?.responders.push(name);
  },
  onremove: removeResponder,
});
