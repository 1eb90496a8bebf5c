import { expect, test } from "vitest";

import type { Plan } from "../../api/types";
import { freeName, nameProblem } from "./names";
import { definedIn, forget, namesServers } from "./narrators";

const plan = () =>
  ({
    llm: { local: {}, "local-2": {} },
    narrator: { shown: { url: null } },
    responder: { prompted: { llm: "local", url: null } },
    faithfulness: { narrators: ["rules", "local"], judge: "local", other_judges: ["local-2"] },
    stability: { narrators: ["local"] },
  }) as unknown as Plan;

test("a name must be plain, free and not reserved", () => {
  for (const name of ["", "a b", "__proto__", "rules", "planted-x", "shown", "prompted"]) {
    expect(nameProblem(name, definedIn(plan()))).not.toBeNull();
  }
  expect(nameProblem("größer_2", definedIn(plan()))).toBeNull();
  expect(freeName("local", definedIn(plan()))).toBe("local-3");
});

test("a forgotten model leaves every check, and the next judge takes its place", () => {
  const edited = plan();
  forget("local", edited);
  expect(edited.faithfulness).toEqual({ narrators: ["rules"], judge: "local-2", other_judges: [] });
  expect([edited.stability?.narrators, edited.responder]).toEqual([[], {}]);
  forget("local-2", edited);
  expect([edited.faithfulness?.judge, namesServers(edited)]).toEqual(["rules", false]);
});
