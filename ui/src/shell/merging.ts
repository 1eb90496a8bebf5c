// Puts one window's edits of a plan on top of what another has saved meanwhile.

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const inOrder = (_: string, value: unknown): unknown =>
  isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
const text = (value: unknown): string => JSON.stringify(value ?? null, inOrder);

/** Thresholds and corrections each stand alone, unlike the names in a list. */
const isCollection = (value: unknown): value is Fields[] => Array.isArray(value) && value.every(isFields);

/** `clashes` has a phrase for each key that both changed. There, `mine` stands. */
export function merged<Value>(base: Value, mine: Value, theirs: Value): { value: Value; clashes: string[] } {
  const clashes: string[] = [];

  function merge(path: string[], base: unknown, mine: unknown, theirs: unknown): unknown {
    if (text(mine) === text(base) || text(mine) === text(theirs)) return theirs;
    if (text(theirs) === text(base)) return mine;
    if (isFields(base) && isFields(mine) && isFields(theirs)) {
      const keys = [...new Set([...Object.keys(theirs), ...Object.keys(mine)])];
      const entries = keys.map((key) => [key, merge([...path, key], base[key], mine[key], theirs[key])]);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    if (isCollection(base) && isCollection(mine) && isCollection(theirs)) {
      const has = (list: Fields[], entry: Fields): boolean => list.some((other) => text(other) === text(entry));
      const kept = theirs.filter((entry) => has(mine, entry) || !has(base, entry));
      return [...kept, ...mine.filter((entry) => !has(base, entry) && !has(theirs, entry))];
    }
    const isWhole = isFields(theirs) || (isCollection(theirs) && theirs.length > 0);
    const what = (theirs ?? null) === null ? "was taken out" : isWhole ? "was changed" : `was set to ${text(theirs)}`;
    clashes.push(`\`${path.join(".")}\` ${what}`);
    return mine;
  }

  return { value: structuredClone(merge([], base, mine, theirs)) as Value, clashes };
}
