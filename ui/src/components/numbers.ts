// Numbers as people type them, in any of the usual conventions.

export type Reading = { number: number } | { problem: string };

/** Thousands, with the same mark between all groups. */
const GROUPED = /^([+-]?[1-9]\d{0,2}([,.'’ ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/;
const PLAIN = /^[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?$/i;

/** The whole text is the number, or there is none. A point alone is a decimal point wherever a fraction may stand. */
export function readNumber(typed: string, fractional: boolean, min?: number, max?: number): Reading {
  const text = typed.normalize("NFKC").trim().replace("−", "-");
  const [, whole, mark, fraction] = GROUPED.exec(text) ?? [];
  const plain = PLAIN.test(text) ? Number(text.replace(",", ".")) : NaN;
  const grouped = whole && mark ? Number(`${whole.replaceAll(mark, "")}.${fraction ?? ""}`) : NaN;
  const isEither = fractional && !Number.isNaN(plain) && !Number.isNaN(grouped);
  if (isEither && mark === ",") return { problem: `That could be ${grouped} or ${plain}. Enter one of those.` };
  const number = isEither || Number.isNaN(grouped) ? plain : grouped;
  const isWithin = number >= (min ?? -Infinity) && number <= (max ?? Infinity);
  if ((fractional ? Number.isFinite(number) : Number.isSafeInteger(number)) && isWithin) return { number };
  const range = min === undefined ? "" : max === undefined ? `, ${min} or more` : ` from ${min} to ${max}`;
  return { problem: `Enter a ${fractional ? "" : "whole "}number${range}.` };
}
