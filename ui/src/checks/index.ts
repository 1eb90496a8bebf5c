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

/** Each check's section of the plan form. */
export const settingsForms: Component<SettingsProps, object, "plan">[] = [
  FaithfulnessSettings,
  StabilitySettings,
  RecourseSettings,
  ConceptsSettings,
  DialogueSettings,
];
