import { expect, test } from "vitest";

import type { RecoursePlan } from "../../api/types";
import { constrain, roleOf, setRole } from "./editing";

const free = { direction: "any", min: null, max: null, step: null } as const;
const plan = (keys: Partial<RecoursePlan>): RecoursePlan => ({ features: {}, protected: [], ...keys }) as RecoursePlan;

test("an edit starts from the preset, and leaves the preset as it was", () => {
  const preset = plan({ features: { hours: free }, protected: ["sex", "age"] });
  const own = plan({ preset: "adult" });
  expect(["hours", "sex", "constructor"].map((name) => roleOf(own, preset, name))).toEqual([
    "free",
    "protected",
    "fixed",
  ]);

  setRole(own, preset, "age", "free");
  constrain(own, preset, "hours", { max: 60 });
  expect(own).toEqual({ preset: "adult", features: { hours: { ...free, max: 60 }, age: free }, protected: ["sex"] });
  expect(preset).toEqual({ features: { hours: free }, protected: ["sex", "age"] });
});

test.each([
  ["hours", { features: {}, protected: ["sex"] }],
  ["sex", { features: { hours: free }, protected: [] }],
])("the last column of a role, %s, can be taken out of it", (column, roles) => {
  const rest = { wanted: ">50K", names: { hours: "hours" }, meanings: {}, read: { columns: {}, missing: ["?"] } };
  const preset = plan({ features: { hours: free }, protected: ["sex"], ...rest });
  const own = plan({ preset: "adult", wanted: "", names: {}, meanings: {}, read: { columns: {} } });
  setRole(own, preset, column, "fixed");
  expect(own).toEqual({ preset: null, ...roles, ...rest });
  expect(roleOf(own, preset, column)).toBe("fixed");
});
