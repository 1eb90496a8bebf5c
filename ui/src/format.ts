// Numbers as people read them. A missing value is a dash, never a zero.

import type { HistoryItem, Metric, Range, Summary, Unit } from "./api";

const MISSING = "–";

function fixed(value: number, least: number, most = least): string {
  const text = Math.abs(value).toLocaleString("en-US", { minimumFractionDigits: least, maximumFractionDigits: most });
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

export function count(value: number): string {
  return fixed(value, 0);
}

/** "1 case", "1,200 cases". */
export function counted(value: number, one: string, many = `${one}s`): string {
  return `${count(value)} ${value === 1 ? one : many}`;
}

/** Only none is 0%, and only all is 100%. */
export function percent(share: number): string {
  const size = Math.abs(share);
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return `${fixed(share * 100, 0, size < 0.1 || (size > 0.99 && size < 1) ? 1 : 0)}%`;
}

export function isPercent(unit: Unit): boolean {
  return unit === "rate" || unit === "share";
}

/** The ends of a field in which a value of this unit is typed in percent. A share may be a difference. */
export function percentRange(unit: Unit): { min?: number; max?: number } {
  return isPercent(unit) ? { min: unit === "share" ? -100 : 0, max: 100 } : {};
}

/** An estimate over many cases. */
export function amount(value: number | null, unit: Unit): string {
  if (value === null) return MISSING;
  if (isPercent(unit)) return percent(value);
  return unit === "count" ? fixed(value, Math.abs(value) < 100 ? 1 : 0) : fixed(value, 2);
}

/** The value of a single case. */
export function observed(value: number, unit: Unit): string {
  if (unit === "rate" && (value === 0 || value === 1)) return value ? "Yes" : "No";
  return unit === "count" ? fixed(value, 0, 1) : amount(value, unit);
}

/** The digits that show which side of zero a difference is on. */
function digitsOf(value: number, unit: Unit): number {
  const size = Math.abs(isPercent(unit) ? value * 100 : value);
  const usual = unit === "score" ? 2 : 1;
  const needed = size === 0 ? 0 : Math.ceil(-Math.log10(size * 2));
  return needed > usual && needed <= 4 ? needed : usual;
}

/** A difference, with its sign. A small one keeps enough digits to show which side of zero it is on. */
export function difference(value: number | null, unit: Unit, digits = digitsOf(value ?? 0, unit)): string {
  if (value === null) return MISSING;
  const text = fixed(isPercent(unit) ? value * 100 : value, digits);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

/** Writes differences that are read side by side, all with the same digits. */
export function differences(values: (number | null)[], unit: Unit): typeof amount {
  const digits = Math.max(...[0, ...values].map((value) => digitsOf(value ?? 0, unit)));
  return (value) => difference(value, unit, digits);
}

export function interval({ low, high }: Summary, unit: Unit, show = amount): string | null {
  return low === null || high === null ? null : `${show(low, unit)} to ${show(high, unit)}`;
}

export function tally({ scored, unscored, not_applicable }: Summary): string {
  return [
    `${count(scored)} scored`,
    unscored && `${count(unscored)} unscored`,
    not_applicable && `${count(not_applicable)} to which it does not apply`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function sampleSize({ scored, unscored }: Summary): string {
  return `n = ${count(scored)}${unscored ? ` of ${count(scored + unscored)}` : ""}`;
}

/** What stands in the place of a missing estimate. */
export function lack({ unscored, not_applicable }: Summary): string {
  return !unscored && not_applicable ? "Does not apply" : "Unscored";
}

/** Where the figure would lie had everything been scored. */
export function couldBe({ least, most }: Range, unit: Unit, show = amount): string {
  const [low, high] = [least, most].map((end) => end && show(end.estimate, unit));
  if (low && high) return `could be ${low} to ${high}`;
  return low ? `could be ${low} or more` : high ? `could be ${high} or less` : "could be anything";
}

/** What a metric means, and which way is better. */
export function meaning(metric: Metric): string {
  const direction = { higher: " Higher is better.", lower: " Lower is better.", neither: "" }[metric.better];
  return metric.meaning + direction;
}

/** All that is known of a figure, a line for each part. */
export function account(summary: Summary, metric: Metric, show = amount, widened = false): string {
  const range = interval(summary, metric.unit, show);
  return [
    meaning(metric),
    range && `${widened ? "Widened" : "95%"} interval: ${range}`,
    summary.baseline !== null && `Baseline: ${amount(summary.baseline, metric.unit)} (${metric.baseline ?? "chance"})`,
    tally(summary),
    summary.range &&
      `With the ${percent(summary.range.unscored)} that is unscored, it ${couldBe(summary.range, metric.unit, show)}`,
    summary.reason && `Commonest reason for no score: ${summary.reason}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function timeLeft(seconds: number): string {
  if (seconds < 59.5) return `${Math.max(1, Math.round(seconds))} s left`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min left` : `${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
}

/** The UTC day of a time in milliseconds. */
export function day(time: number): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? MISSING : date.toISOString().slice(0, 10);
}

/** An item of a history for its tooltip, a line for each part. */
export function itemFacts({ item, rating, time }: HistoryItem, more?: string | null): string {
  const facts = [rating !== null && `Rated ${rating}`, time !== null && day(time)].filter(Boolean).join(", ");
  return [item.title, item.details, facts, more].filter(Boolean).join("\n");
}

/** A time in RFC 3339, to the minute. */
export function moment(time: string): string {
  return `${time.slice(0, 16).replace("T", " ")} UTC`;
}

/** The first few phrases, and how many more there are. */
export function someOf(phrases: string[], most: number): string {
  const more = phrases.length > most ? `; and ${count(phrases.length - most)} more` : "";
  return phrases.slice(0, most).join("; ") + more;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Lower case, without accents, so that "amelie" finds "Amélie". */
export function folded(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Plain words for facets of findings. The list of checks fills it. */
export const facetWords: Record<string, string> = {};

export function facetName(facet: string): string {
  return capitalised(facetWords[facet] ?? facet.replaceAll("_", " "));
}
