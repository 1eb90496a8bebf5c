import { expect, test } from "vitest";

import { inWindow } from "./wording";

const shown = (message: string): string => inWindow({ code: "bad_plan", message, cure: "" }).message;

test.each([
  ["Set `skip` (under [recourse.read] in a plan, or with --set).", "Set `skip`, under “Correct how it is read”."],
  ["Set `skip` (with --set).", "Set `skip`, under “Correct how it is read”."],
  ["[recourse] names no `table`.", "The recourse check names no `table`."],
  ["`kinds` of [stability] is empty.", "`kinds` of the stability check is empty."],
  ["Add an [llm.local] table.", "Add a language model called local on the Narrators screen."],
])("%s is put in the window's words", (message, wanted) => expect(shown(message)).toBe(wanted));

test("an error in a plan file keeps the file's own words", () => {
  const message = "plan.toml has an unknown key under [recourse].";
  expect(shown(message)).toBe(message);
});
