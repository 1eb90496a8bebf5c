import { expect, test } from "vitest";

import { folderName, isAbsolute, join, split, unusedName } from "./paths";

test.each([
  ["/data/ml", "a.csv", "/data/ml/a.csv"],
  ["/", "a.csv", "/a.csv"],
  ["C:\\data", "a.csv", "C:\\data\\a.csv"],
  ["C:\\", "a.csv", "C:\\a.csv"],
])("%s and %s join and split", (folder, name, path) => {
  expect(join(folder, name)).toBe(path);
  expect(split(path)).toEqual({ folder, name });
  expect([isAbsolute(path), isAbsolute(name)]).toEqual([true, false]);
});

test("a project's name cannot leave its folder or take another's", () => {
  expect(folderName("../Q1: films?")).toBe("-Q1- films-");
  expect(unusedName("Films", [{ name: "films" }, { name: "Films 2" }])).toBe("Films 3");
});
