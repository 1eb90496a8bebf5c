// All that the workbench knows of particular checks. Lists of cases need nothing here.

import type { Component } from "svelte";

import type { CaseQuery, Page, PageName, Plan, PlanChoices } from "../api/types";
import type { Project } from "../shell/project.svelte";
import ConceptsCase from "./concepts/Case.svelte";
import ConceptsFindings from "./concepts/Findings.svelte";
import ConceptsSettings from "./concepts/Settings.svelte";
import DialogueCase from "./dialogue/Case.svelte";
import DialogueSettings from "./dialogue/Settings.svelte";
import FaithfulnessCase from "./faithfulness/Case.svelte";
import FaithfulnessSettings from "./faithfulness/Settings.svelte";
import RecourseCase from "./recourse/Case.svelte";
import RecourseSettings from "./recourse/Settings.svelte";
import StabilityCase from "./stability/Case.svelte";
import StabilitySettings from "./stability/Settings.svelte";

export interface CaseViewProps {
  project: Project;
  /** The list that the case was opened from, with its lens. */
  query: CaseQuery;
  id: string;
}

export interface FindingsProps {
  project: Project;
  page: Page;
  name: PageName;
}

export interface SettingsProps {
  plan: Plan;
  choices: PlanChoices;
}

export const caseViews: Record<string, Component<CaseViewProps>> = {
  faithfulness: FaithfulnessCase,
  stability: StabilityCase,
  recourse: RecourseCase,
  concepts: ConceptsCase,
  dialogue: DialogueCase,
};

/** For a check whose findings are more than one page. */
export const findingsViews: Record<string, Component<FindingsProps>> = { concepts: ConceptsFindings };

/** What a project audits, by the plan's table for it. */
export const SUBJECTS = ["recommender", "recourse", "concepts", "dialogue"] as const;
export type Subject = (typeof SUBJECTS)[number];

export interface Check {
  name: "faithfulness" | "stability" | "recourse" | "concepts" | "dialogue";
  title: string;
  question: string;
  how: string;
  subject: Subject;
  /** What a list of its cases calls their words, where they are no explanation. */
  words?: string;
  blank(choices: PlanChoices): unknown;
  /** Its table as a form, which is empty while the plan has none. */
  Settings: Component<SettingsProps, object, "plan">;
}

export const checks: Check[] = [
  {
    name: "faithfulness",
    title: "Faithfulness",
    question: "Is the explanation true?",
    how: "Finds what in a history causes a recommendation, and tests the sentence against it.",
    subject: "recommender",
    blank: (choices) => choices.blank.faithfulness,
    Settings: FaithfulnessSettings,
  },
  {
    name: "stability",
    title: "Stability",
    question: "Does it hold under noise?",
    how: "Changes each history a little, asks again, and compares the texts.",
    subject: "recommender",
    blank: (choices) => choices.blank_stability,
    Settings: StabilitySettings,
  },
  {
    name: "recourse",
    title: "Recourse",
    question: "Can a person act on it?",
    how: "Finds the least costly change that turns a refusal around.",
    subject: "recourse",
    words: "Advice",
    blank: (choices) => choices.recourse.blank,
    Settings: RecourseSettings,
  },
  {
    name: "concepts",
    title: "Concepts",
    question: "Does it name the real causes?",
    how: "Sets a concept in a causal graph, and grades each estimate of its effect.",
    subject: "concepts",
    words: "Text",
    blank: (choices) => choices.concepts.blank,
    Settings: ConceptsSettings,
  },
  {
    name: "dialogue",
    title: "Dialogue",
    question: "Does it converse like a person?",
    how: "Sets each reply’s strategy beside a human recommender’s.",
    subject: "dialogue",
    words: "Reply",
    blank: (choices) => choices.dialogue.blank,
    Settings: DialogueSettings,
  },
];

export const needsRecommender = (plan: Plan): boolean =>
  checks.some(({ name, subject }) => subject === "recommender" && plan[name]);

/** Puts a check in the plan, with a recommender if it needs one, or takes it out. */
export function include(plan: Plan, check: Check, choices: PlanChoices, wanted: boolean): void {
  Object.assign(plan, { [check.name]: wanted ? (plan[check.name] ?? structuredClone(check.blank(choices))) : null });
  if (needsRecommender(plan)) plan.recommender ??= structuredClone(choices.blank.recommender);
}
