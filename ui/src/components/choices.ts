type Pair<Value> = readonly [value: Value, name: string];

/** Each value with its name. A text may stand for itself, and texts may be the keys of a table of names. */
export type Choices<Value> =
  readonly (Pair<Value> | (Value & string))[] | ([Value] extends [string] ? Record<Value, string> : never);

export function pairs<Value>(choices: Choices<Value>): Pair<Value>[] {
  const all: unknown[] = Array.isArray(choices) ? choices : Object.entries(choices);
  return all.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]) as unknown as Pair<Value>);
}
