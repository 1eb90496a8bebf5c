import { expect, test } from "vitest";

import type { ConceptGraph, WorldFile } from "../../api/types";
import { added, removed, withArrow, withConcept } from "./editing";
import { arrange, depths } from "./layout";

const node = (name: string, ...parents: number[]) => ({ name, values: ["no", "yes"], parents });
const graph: ConceptGraph = {
  nodes: [node("hired", 1, 2), node("skill", 2), node("age"), node("luck")],
  outcome: 0,
  order: [2, 1, 0, 3],
};

test("every cause lies left of its effect", () => {
  const { nodes, edges } = arrange(graph);
  expect(edges).toHaveLength(3);
  for (const { from, to, path } of edges) {
    expect(nodes[from]?.x).toBeLessThan(nodes[to]?.x ?? 0);
    expect(path).not.toMatch(/NaN|undefined/);
  }
});

test("a change reaches a node after the last of its moved causes", () => {
  expect(depths(graph, 2, (at) => at !== 3)).toEqual([2, 1, 0, -1]);
  expect(depths(graph, 2, (at) => at === 0)).toEqual([1, -1, 0, -1]);
});

test("removing a concept takes all its arrows, and a first arrow keeps the values even", () => {
  const empty: WorldFile = {
    title: "",
    genre: "",
    question: "",
    outcome: "b",
    personas: [],
    openings: [],
    closings: [],
    concept: [],
  };
  const two = added(added(empty, "a", ["x", "y"]), "b", ["p", "q"]);
  const [, b] = two.concept;
  expect(b && withArrow(two, "a", b).concept[1]).toMatchObject({ shares: [0.5, 0.5], weights: { a: 0.3 } });
  const joined = withConcept(two, "b", { weights: { a: 1, "a=y": 2, ab: 3 } });
  expect(removed(joined, "a").concept.map(({ weights }) => weights)).toEqual([{ ab: 3 }]);
});
