import { folded } from "../format";

/** The entries in which each typed word begins a word, those that it names first. Case and accents don't count. */
export function matching<Entry extends { name: string; also?: string }>(entries: Entry[], typed: string): Entry[] {
  const words = (text: string): string[] => folded(text).match(/[\p{L}\p{N}]+/gu) ?? [];
  const wanted = words(typed);
  const fits = (text: string): boolean => wanted.every((start) => words(text).some((word) => word.startsWith(start)));
  const found = entries.filter(({ name, also }) => fits(`${name} ${also ?? ""}`));
  return [...found.filter(({ name }) => fits(name)), ...found.filter(({ name }) => !fits(name))];
}
