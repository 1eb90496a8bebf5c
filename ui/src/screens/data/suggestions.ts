// What a new plan starts with. The user sees each suggestion, and can change it.

export const SAMPLE_SIZE = 200;

/** The rating that counts as a like: 4 of 5, 8 of 10. Null takes every row, as for clicks and play counts. */
export function leastLiked(range: [number, number] | null): number | null {
  if (!range || range[0] === range[1]) return null;
  const [least, most] = range;
  if (most <= 1) return least < 0 ? most / 2 : 0.5;
  return most <= 10 || (most === 100 && least <= 20) ? Math.ceil(least + 0.7 * (most - least)) : null;
}

export type ModelKind = "built-in" | "file" | "url" | "none";

export function modelKind(model: string, builtIn: string[]): ModelKind {
  if (model === "none") return "none";
  if (builtIn.includes(model)) return "built-in";
  return /^https?:\/\//.test(model) ? "url" : "file";
}
