// Edits of a world. Each gives a new one, which the engine then checks.

import type { ConceptFile, WorldFile } from "../../api";

const USUAL_WEIGHT = 0.3;

/** The cause in a weight's key, which may be "cause=value". */
export function causeOf(key: string): string {
  return key.split("=")[0]?.trim() ?? key;
}

export function withConcept(world: WorldFile, name: string, change: Partial<ConceptFile>): WorldFile {
  return { ...world, concept: world.concept.map((one) => (one.name === name ? { ...one, ...change } : one)) };
}

function weightsWithout({ weights }: ConceptFile, cause: string): ConceptFile["weights"] {
  return Object.fromEntries(Object.entries(weights).filter(([key]) => causeOf(key) !== cause));
}

/** A concept whose values were equally likely starts from there still. */
export function withArrow(world: WorldFile, cause: string, effect: ConceptFile): WorldFile {
  const { name, values, shares, cuts, intercept, noise, weights } = effect;
  const isEven = !shares.length && !cuts.length && !intercept && noise === null && !Object.keys(weights).length;
  const even = isEven && { shares: values.map(() => 1 / values.length) };
  return withConcept(world, name, { ...even, weights: { ...weights, [cause]: USUAL_WEIGHT } });
}

export function withoutArrow(world: WorldFile, cause: string, effect: ConceptFile): WorldFile {
  return withConcept(world, effect.name, { weights: weightsWithout(effect, cause) });
}

export function added(world: WorldFile, name: string, values: string[]): WorldFile {
  const concept = { name, values, shares: [], cuts: [], intercept: 0, noise: null, weights: {}, phrases: {} };
  return { ...world, concept: [...world.concept, concept] };
}

export function removed(world: WorldFile, name: string): WorldFile {
  const others = world.concept.filter((one) => one.name !== name);
  return { ...world, concept: others.map((one) => ({ ...one, weights: weightsWithout(one, name) })) };
}
