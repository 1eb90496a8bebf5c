// Names the trials of a case, and picks the one to show first.

import type { Retelling, Trial } from "../../api";

/** A trial's group, spelt as in findings, so that a lens from the heat map names its cell. */
export function groupOf({ purpose, kind, level }: Trial): string {
  if (kind !== null) return `${kind}, level ${level}`;
  return { original: "original", repeat: "asked again", responsiveness: "causes replaced", variant: "" }[purpose];
}

/** The mean score of those that have one. */
export function meanScore(answers: Retelling[]): number | null {
  const scores = answers.flatMap(({ robustness }) => robustness ?? []);
  return scores.length ? scores.reduce((sum, score) => sum + score, 0) / scores.length : null;
}

/** The share that give another reason, of those for which that can be told. */
export function shareChanged(answers: Retelling[]): number {
  const told = answers.filter(({ same_reason }) => same_reason !== null);
  return told.length ? told.filter(({ same_reason }) => !same_reason).length / told.length : 0;
}

/** The answer that strays furthest, by its reason and then its words, in the given group or kind. The mildest wins a tie. */
export function worst(answers: Retelling[], group: string | undefined): Retelling | undefined {
  const inGroup = answers.filter(({ trial }) => group === groupOf(trial) || group === trial.kind);
  const pool = inGroup.length ? inGroup : answers.filter(({ trial }) => trial.purpose === "variant");
  const score = ({ robustness, same_reason }: Retelling): number => (robustness ?? 2) - Number(same_reason === false);
  return [...pool].sort((a, b) => score(a) - score(b) || (a.trial.level ?? 0) - (b.trial.level ?? 0))[0];
}
