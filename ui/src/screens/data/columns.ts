// The keys of a plan that describe a table and a classifier, and the columns that they name.

import type { ReadOptions } from "../../api";

export interface ClassifierKeys {
  table: string | null;
  model: string;
  outcome: string | null;
  wanted: string;
  threshold: number | null;
  id?: string | null;
  logged?: string | null;
  columns: string[];
  ignore: string[];
  inputs: string[];
  groups: string[];
  protected: string[];
  linked?: string[][];
  features: Record<string, unknown>;
  names: Record<string, unknown>;
  meanings: Record<string, unknown>;
  codes: string | null;
  budget: number;
  read: ReadOptions;
}

const SINGLES = ["id", "logged", "outcome"] as const;
const LISTS = ["ignore", "inputs", "groups", "protected"] as const;
const TABLES = ["features", "names", "meanings"] as const;

/** The names in `keys` that are none of these columns. A category and its dummies count as one another. */
export function strays(keys: ClassifierKeys, columns: string[]): string[] {
  const isDummy = (name: string, of: string): boolean => name.startsWith(of) && /[_=:. -]/.test(name.charAt(of.length));
  const named = [
    ...SINGLES.flatMap((key) => keys[key] ?? []),
    ...LISTS.flatMap((key) => keys[key]),
    ...TABLES.flatMap((key) => Object.keys(keys[key])),
    ...(keys.linked?.flat() ?? []),
  ];
  const isColumn = (name: string): boolean =>
    columns.some((column) => column === name || isDummy(column, name) || isDummy(name, column));
  return [...new Set(named)].filter((name) => !isColumn(name));
}

/** Takes these names out of every key. */
export function forget(keys: ClassifierKeys, blank: ClassifierKeys, names: string[]): void {
  const stays = (name: string): boolean => !names.includes(name);
  for (const key of SINGLES) if (!stays(keys[key] ?? "")) Object.assign(keys, { [key]: blank[key] });
  for (const key of LISTS) keys[key] = keys[key].filter(stays);
  for (const key of TABLES) keys[key] = Object.fromEntries(Object.entries(keys[key]).filter(([name]) => stays(name)));
  if (keys.linked) keys.linked = keys.linked.map((set) => set.filter(stays)).filter((set) => set.length > 1);
}
