// A new check is its own folder and a place in the list. The plan screen here is the real one, drawn to text.

import { render } from "svelte/server";
import { expect, test, vi } from "vitest";

import type { Plan, PlanChoices, ProjectView } from "../../src/api/types";
import { checks } from "../../src/checks";
import { include } from "../../src/checks/planned";
import PlanScreen from "../../src/screens/plan/Plan.svelte";
import { Project } from "../../src/shell/project.svelte";
import { toy } from ".";

const plan = { seed: 0, thresholds: [], groups: null, llm: {}, narrator: {} } as unknown as Plan;
const choices = { blank: plan, metrics: [], narrators: [], judges: [] } as unknown as PlanChoices;

// In place of the engine, which is asked only for the plan's choices.
vi.mock("../../src/api/query.svelte", () => ({ query: () => ({ value: choices }) }));

function words(project: Project): string {
  const { body } = render(PlanScreen, { props: { project } });
  return body.replace(/<input[^>]* value="([^"]*)"[^>]*>/g, "[$1]").replace(/(<[^>]*>|\s)+/g, " ");
}

test("the plan screen offers a check that joins the list, and shows its form", () => {
  const project = new Project({ path: "/p", plan, checks: [], stopped: [], lock: null } as unknown as ProjectView);
  expect(words(project)).not.toContain("Toy");

  checks.push(toy);
  expect(words(project)).toContain("Toy Off");
  expect(words(project)).toContain("Toy Is the explanation short? Counts its words. Add toy");
  expect(words(project)).not.toContain("Most words");

  include(project.draft, toy, choices, true);
  expect(words(project)).toContain("Toy On");
  expect(words(project)).toContain("Remove toy Most words [12]");
});
