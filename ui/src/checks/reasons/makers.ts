// Edits of a plan's [[reasons]] tables. The keys that are set say what kind of decision a table is about, so an empty
// text stands for a file that is yet to be chosen.

import type { MakerPlan } from "../../api";
import { withEntry } from "../../lists";
import { split } from "../../paths";
import { freeName } from "../../screens/narrators/names";

export type DecisionKind = "recommendation" | "refusal" | "recorded" | "live";

export const KINDS: Record<DecisionKind, { label: string; description: string; keys: Partial<MakerPlan> }> = {
  recommendation: { label: "A recommendation", description: "“Because you watched Alien.”", keys: {} },
  refusal: {
    label: "A refusal by a classifier",
    description: "Reason codes or letters, perhaps with advice.",
    keys: { table: "" },
  },
  recorded: {
    label: "A language model’s recorded answers",
    description: "You have its answers to prompts and to their edits.",
    keys: { texts: "", answers: "" },
  },
  live: {
    label: "A language model, asked live",
    description: "Whyso asks it for answers and for its reasons.",
    keys: { llm: "", template: "", table: "" },
  },
};

export function kindOf({ llm, template, texts, answers, table }: MakerPlan): DecisionKind {
  if (llm !== null || template !== null) return "live";
  if (texts !== null || answers !== null) return "recorded";
  return table === null ? "recommendation" : "refusal";
}

export const ofKind = (blank: MakerPlan, kind: DecisionKind): MakerPlan => ({
  ...structuredClone(blank),
  ...KINDS[kind].keys,
});

/** What must still be chosen. */
export function missing(maker: MakerPlan): string | null {
  const kind = kindOf(maker);
  const lacks: [boolean, string][] = [
    [kind !== "live" && !Object.keys(maker.shown).length, "a file of what was shown"],
    [maker.llm === "", "a language model"],
    [maker.template === "", "a template"],
    [maker.table === "", "a table"],
    [maker.texts === "", "a file of prompts"],
    [maker.answers === "", "a file of answers"],
    [kind === "refusal" && !maker.wanted, "the wanted outcome"],
    [kind === "live" && maker.options.length < 2, "two or more answers"],
    [maker.reader === "", "a sentence encoder"],
  ];
  return lacks.find(([isLacking]) => isLacking)?.[1] ?? null;
}

/** The names that a system can't have: other systems', and the keys of `read_files` for other files. */
export function takenNames(makers: MakerPlan[]): Record<string, true> {
  const systems = makers.flatMap(({ llm, shown }) => [...(llm ? [llm] : []), ...Object.keys(shown)]);
  return Object.fromEntries([...systems, "table", "dictionary", "texts", "answers"].map((name) => [name, true]));
}

/** "shown_gpt-4o.csv" is what gpt-4o showed. */
export function systemOf(path: string, taken: object): string {
  const stem = split(path).name.replace(/(\.[a-z]+)+$/i, "");
  return freeName(stem.replace(/^(shown|reasons|rationales|explanations)[ _-]+(?=.)/i, "") || "system", taken);
}

/** A system keeps its place, its file and the settings for reading that. Null takes it out. */
export function renameSystem(maker: MakerPlan, from: string, to: string | null): void {
  const moved = <Value>(all: Record<string, Value>): Record<string, Value> =>
    to === null
      ? withEntry(all, from, null)
      : Object.fromEntries(Object.entries(all).map(([name, value]) => [name === from ? to : name, value]));
  Object.assign(maker, { shown: moved(maker.shown), read_files: moved(maker.read_files) });
}
