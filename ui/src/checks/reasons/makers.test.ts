import { expect, test } from "vitest";

import type { MakerPlan } from "../../api/types";
import { kindOf, KINDS, missing, ofKind, renameSystem, systemOf, takenNames, type DecisionKind } from "./makers";

const files = { table: null, texts: null, answers: null, template: null, llm: null, reader: null };
const blank = { ...files, shown: {}, read_files: {}, options: [], wanted: "" } as unknown as MakerPlan;

test.each(Object.keys(KINDS) as DecisionKind[])(
  "a new table of the kind %s is of that kind, and lacks something",
  (kind) => {
    expect(kindOf(ofKind(blank, kind))).toBe(kind);
    expect(missing(ofKind(blank, kind))).not.toBeNull();
  },
);

test("a live model needs no file of what was shown", () => {
  expect(missing({ ...blank, llm: "local", texts: "texts.csv", options: ["yes", "no"] })).toBeNull();
  expect(missing({ ...blank, texts: "texts.csv", answers: "answers.csv" })).toBe("a file of what was shown");
});

test.each([
  ["/a/shown_gpt-3.5.csv", "gpt-3.5"],
  ["C:\\logs\\Reasons - May.csv.gz", "May"],
  ["/a/shown.csv", "shown"],
  ["/b/app.csv", "app-2"],
  ["/b/texts.csv", "texts-2"],
])("the system of %s is %s", (path, name) => {
  expect(systemOf(path, takenNames([{ ...blank, shown: { app: "/a/app.csv" } }]))).toBe(name);
});

test("how a system's file is read follows its name, and leaves with it", () => {
  const read = { separator: ";", columns: {} };
  const maker: MakerPlan = { ...blank, shown: { a: "a.csv", b: "b.csv" }, read_files: { a: read } };
  renameSystem(maker, "a", "c");
  expect([Object.keys(maker.shown), maker.read_files]).toEqual([["c", "b"], { c: read }]);
  renameSystem(maker, "c", null);
  expect([maker.shown, maker.read_files]).toEqual([{ b: "b.csv" }, {}]);
});
