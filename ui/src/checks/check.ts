// What a check tells the workbench of itself. `Settings` is the check's table in the plan.

import type { Component } from "svelte";

import type { CaseQuery, DataSet, Page, PageName, Plan, PlanChoices, StudyView } from "../api";
import type { Icon } from "../components/icons";
import type { Project } from "../shell/project.svelte";

export interface SettingsProps<Settings> {
  settings: Settings;
  plan: Plan;
  choices: PlanChoices;
  /** To be called after an edit that may change what `asksRecommender` says. */
  fitRecommender: () => void;
}

export interface CaseViewProps {
  project: Project;
  /** The list that the case was opened from, with its lens. */
  query: CaseQuery;
  id: string;
}

/** What a project audits. */
export interface Subject {
  /** Its card on the start screen. */
  title: string;
  needs: string;
  /** Makes it the first choice there and on the welcome screen, in these words, with a preflight before the project is made. */
  lead?: { title: string; text: string };
  /** The heading of its form there, unless it has forms of its own. */
  step?: string;
  /** The file that a new project is named after. */
  file?(plan: Plan): string | undefined;
  /** What must still be chosen before a project can be made. */
  missing(plan: Plan): string | null;
  /** Whether a public data set is one for it. Without this, none is offered. */
  suits?(set: DataSet): boolean;
  /** What findings can be grouped by, what a row of a file of groups describes, and whether it makes groups unasked. */
  groups: { by: string; member?: string; implied?(plan: Plan): boolean };
  /** Whether a preflight has anything of it to try. */
  preflight: boolean;
}

export interface Check<Settings = object> {
  /** The key of its table in the plan, and the engine's name for it. */
  name: string;
  title: string;
  question: string;
  how: string;
  /** Left out, it audits the plan's recommender. */
  subject?: Subject;
  /** Whether it needs the plan's recommender, though it has a subject of its own. */
  asksRecommender?(settings: Settings): boolean;
  /** What its findings are about, as in "A method or writer". */
  compares: string;
  /** What the window calls a facet of its findings, where the plan's word is not a plain one. */
  facets?: Record<string, string>;
  /** What a list of its cases calls their words, where they are no explanation. */
  words?: string;
  blank(choices: PlanChoices): Settings | null;
  Settings: Component<SettingsProps<Settings>, object, "settings">;
  Case: Component<CaseViewProps>;
  /** For findings that are more than one page. */
  Findings?: Component<{ project: Project; page: Page; name: PageName }>;
  /** Its section of the Data screen. */
  Files?: Component<{ settings: Settings }, object, "settings">;
  /** Further screens in the sidebar. `also` has other words by which one is searched for. */
  tools?: { name: string; icon: Icon; also: string; View: Component<{ project: Project }> }[];
  /** A table of a study's answers that its settings can name. */
  studyTable?: { name: string; use: string; put(settings: Settings, path: string): void };
  /** List items, with other uses of a study's answers. */
  StudyUses?: Component<{ project: Project; view: StudyView }>;
  /** What the plan defines by name for this check alone. The names are taken, and the addresses get data. */
  defined?(plan: Plan): Record<string, { url: string | null }>;
  /** A language model or narrator has joined the plan, or has left it. */
  onadd?(plan: Plan, name: string): void;
  onremove?(plan: Plan, name: string): void;
  /** Its table once the recommender's model is set aside, and once that is back. */
  withoutModel?(settings: Settings, plan: Plan): Settings | null;
  withModel?(before: Settings, now: Settings | null, isOffered: (narrator: string) => boolean): Settings | null;
}

/** Holds a definition to its own table's type, which the workbench then need not know. */
export function defineCheck<Settings extends object>(check: Check<Settings>): Check {
  return check as unknown as Check;
}
