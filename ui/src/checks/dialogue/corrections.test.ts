import { expect, test } from "vitest";

import { correctedTo, waiting, withCorrection } from "./corrections";

const place = { dialogue: "7", turn: 2, responder: "local", text: "Try Alien." };

test("a correction holds for its own reply, and only while the text is the same", () => {
  const corrections = withCorrection([], place, "encouragement");
  expect(correctedTo(corrections, place)).toBe("encouragement");
  expect(correctedTo(corrections, { ...place, text: "Seen Alien?" })).toBeNull();
  expect(correctedTo(corrections, { ...place, responder: "people" })).toBeNull();
});

test("changing or taking back a correction counts once as waiting for a run", () => {
  const used = withCorrection([], place, "encouragement");
  const changed = withCorrection(used, place, "credibility");
  expect(changed).toHaveLength(1);
  expect([waiting(used, used), waiting(used, changed), waiting(used, withCorrection(used, place, null))]).toEqual([
    0, 1, 1,
  ]);
});
