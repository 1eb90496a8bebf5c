// Edits of the lists and tables in a plan. Each gives a new one.

/** A list of ticked choices, after one is ticked or unticked. */
export function toggled<Name>(names: Name[], name: Name, on: boolean): Name[] {
  return [...without(names, name), ...(on ? [name] : [])];
}

export function without<Name>(names: Name[], name: Name): Name[] {
  return names.filter((other) => other !== name);
}

/** The parts of a text with commas between them. */
export function listed(text: string | null): string[] {
  return (text ?? "").split(",").flatMap((part) => part.trim() || []);
}

/** Null takes the key out. */
export function withEntry<Value>(
  all: Record<string, Value>,
  key: string,
  value: NoInfer<Value> | null,
): Record<string, Value> {
  const others = Object.entries(all).filter(([other]) => other !== key);
  return Object.fromEntries(value === null ? others : [...others, [key, value]]);
}
