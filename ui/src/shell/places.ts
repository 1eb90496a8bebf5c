// The screens of a project, for the sidebar, the tabs and the palette alike.

import { checks } from "../checks";
import type { Check } from "../checks/check";
import {
  ChartNoAxesColumn,
  Database,
  FileText,
  List,
  MessageSquareQuote,
  SlidersHorizontal,
  Users,
  type Icon,
} from "../components/icons";
import { allCases, OPENING, type Place } from "../routes";

export interface Destination {
  name: string;
  icon: Icon;
  to: Place;
  /** Other screens that count as being here. */
  within?: Place["screen"][];
  /** Other words by which it is searched for. */
  also: string;
}

export const tools: NonNullable<Check["tools"]> = checks.flatMap((check) => check.tools ?? []);

export function findingsTabs(check: string): [string, Place][] {
  return [
    ["Details", { screen: "findings", check }],
    ["Verdicts", { screen: "verdicts", check }],
    ["Compare", { screen: "compare", check, role: "method", reference: null, lens: {} }],
    ["Runs", { screen: "runs", check, other: null, run: null, figure: 0 }],
    ["Reviews", { screen: "reviews", check }],
  ];
}

/** The same place for another check, or its findings where the place would mean nothing there. */
export function forCheck(place: Place, check: string): Place {
  if ("query" in place) return { screen: "cases", query: allCases(check), page: 0 };
  if (place.screen === "runs") return { ...place, check, figure: 0, metric: undefined, over: undefined };
  const tab = findingsTabs(check).find(([, { screen }]) => screen === place.screen);
  return tab?.[1] ?? { screen: "findings", check };
}

export function destinations(check: string, query = allCases(check)): Destination[] {
  const tabs = findingsTabs(check).map(([, { screen }]) => screen);
  return [
    { name: "Findings", icon: ChartNoAxesColumn, to: OPENING, within: tabs, also: "summary export" },
    { name: "Cases", icon: List, to: { screen: "cases", query, page: 0 }, within: ["case"], also: "examples pin" },
    { name: "Data", icon: Database, to: { screen: "data" }, also: "files import model preflight" },
    {
      name: "Writers",
      icon: MessageSquareQuote,
      to: { screen: "narrators" },
      also: "narrators llm ollama prompts keys",
    },
    ...tools.map(({ name, icon, also }): Destination => ({ name, icon, to: { screen: "tool", name }, also })),
    { name: "Plan", icon: SlidersHorizontal, to: { screen: "plan" }, also: "settings thresholds groups lock amend" },
    { name: "Studies", icon: Users, to: { screen: "studies" }, within: ["study"], also: "participants raters kiosk" },
    { name: "Report", icon: FileText, to: { screen: "report" }, also: "verify print html" },
  ];
}
