import { expect, test } from "vitest";

import { inWindow } from "./wording";

const shown = (message: string): string => inWindow({ code: "bad_plan", message, hint: "" }).message;

test.each([
  ["[recourse] names no `table`.", "The recourse check names no `table`."],
  ["`kinds` of [stability] is empty.", "`kinds` of the stability check is empty."],
  ["Add an [llm.local] table.", "Add a language model called local on the Writers screen."],
])("%s is put in the window's words", (message, wanted) => expect(shown(message)).toBe(wanted));

test.each([null, "groups.read"])("a setting for reading a file points to its control (table: %s)", (table) => {
  const read = { file: "people.csv", key: "skip", table };
  const error = { code: "bad_file" as const, message: "people.csv is short.", hint: "Set `skip` to 1.", read };
  expect(inWindow(error).hint).toBe("Set `skip` to 1, under “Correct how it is read”.");
});

test("an error in a plan file keeps the file's own words", () => {
  const message = "plan.toml has an unknown key under [recourse].";
  expect(shown(message)).toBe(message);
});
