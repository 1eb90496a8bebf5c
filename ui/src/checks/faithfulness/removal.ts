// What a search for causes came to, in words that keep "there is none" apart from "none was found".

import type { RemovalView, Verdict } from "../../api";
import { capitalised, count } from "../../format";

export interface Standing {
  verdict: Verdict;
  label: string;
  sentence: string;
}

export function standing({ method, status, removed, optimal, bound, reason }: RemovalView): Standing {
  const floor = bound !== null && bound > 1 ? count(bound) : null;
  const why = reason === null ? "" : ` ${capitalised(reason)}.`;
  switch (status) {
    case "found":
      if (optimal)
        return { verdict: "passed", label: "Proved least", sentence: "No smaller set undoes this recommendation." };
      return {
        verdict: "neutral",
        label: floor ? `None under ${floor}` : "Not proved least",
        sentence: `This set of ${count(removed.length)} works. A smaller one may exist${floor ? `, but none under ${floor}` : ""}.`,
      };
    case "none_exists":
      return {
        verdict: "neutral",
        label: "None exists",
        sentence: `It is proved that no part of this history, if removed, undoes the recommendation.${why}`,
      };
    case "not_found":
      return {
        verdict: "warning",
        label: "Not found",
        sentence: `${method} gave up without finding a set. One may still exist${floor ? `, of ${floor} or more` : ""}.${why}`,
      };
    case "unscored":
      return {
        verdict: "warning",
        label: "Unscored",
        sentence: `${method} could not be run: ${reason ?? "no reason was given"}.`,
      };
  }
}

/** Every item in any set: those that most methods name first, then by their best place in a set. */
export function sharedCauses(removals: RemovalView[]): string[] {
  const seen = new Map<string, { sets: number; best: number }>();
  for (const { removed } of removals) {
    removed.forEach((id, place) => {
      const { sets, best } = seen.get(id) ?? { sets: 0, best: place };
      seen.set(id, { sets: sets + 1, best: Math.min(best, place) });
    });
  }
  return [...seen].sort(([, a], [, b]) => b.sets - a.sets || a.best - b.best).map(([id]) => id);
}
