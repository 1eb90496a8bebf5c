// A corrected tag is kept in the plan, and so reaches the findings only with the next run.

import type { Correction } from "../../api";

/** One reply, whose tag can be corrected. */
export type Place = Omit<Correction, "strategy">;

const isAt = (correction: Correction, { dialogue, turn, responder }: Place): boolean =>
  correction.dialogue === dialogue && correction.turn === turn && correction.responder === responder;

/** The strategy that these corrections give a reply, if any. */
export function correctedTo(corrections: Correction[], place: Place): string | null {
  const holds = (correction: Correction): boolean =>
    isAt(correction, place) && (correction.text === null || correction.text === place.text);
  return corrections.findLast(holds)?.strategy ?? null;
}

/** Null takes a correction back. */
export function withCorrection(corrections: Correction[], place: Place, strategy: string | null): Correction[] {
  const { dialogue, turn, responder, text } = place;
  const others = corrections.filter((correction) => !isAt(correction, place));
  return strategy === null ? others : [...others, { dialogue, turn, responder, strategy, text }];
}

/** How many replies would be tagged otherwise under `next` than they were under `used`. */
export function waiting(used: Correction[], next: Correction[]): number {
  const changed = [...used, ...next].filter((place) => correctedTo(used, place) !== correctedTo(next, place));
  return new Set(changed.map(({ dialogue, turn, responder }) => JSON.stringify([dialogue, turn, responder]))).size;
}
