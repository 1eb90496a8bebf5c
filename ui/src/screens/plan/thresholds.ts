// Thresholds and groups, between the plan's form and what people type.

import type { Metric, Threshold } from "../../api";
import { isPercent } from "../../format";
import { listed } from "../../lists";

/** A share is typed in percent. Both ways round off what binary fractions add. */
export function typed(value: number | null, metric: Metric): number | null {
  return value !== null && isPercent(metric.unit) ? Number((value * 100).toPrecision(12)) : value;
}

export function stored(value: number | null, metric: Metric): number | null {
  return value !== null && isPercent(metric.unit) ? Number((value / 100).toPrecision(12)) : value;
}

export function groupNames(text: string | null): string[] {
  return [...new Set(listed(text))];
}

/** Null unless it reads like "method = accent; judge = rules". */
export function readConditions(text: string | null): Threshold["where"] | null {
  const pairs = (text ?? "").split(";").filter((pair) => pair.trim());
  const parts = pairs.map((pair) => /^\s*([^=]*?)\s*=\s*(.*?)\s*$/.exec(pair)?.slice(1) ?? []);
  return parts.every(([name, value]) => name && value) ? (Object.fromEntries(parts) as Threshold["where"]) : null;
}

export function writeConditions(conditions: Threshold["where"]): string {
  return Object.entries(conditions)
    .map(([name, value]) => `${name} = ${value}`)
    .join("; ");
}

/** "Set found at least 90%". */
export function phrase({ at_least, at_most, gap_at_most }: Threshold, metric: Metric): string {
  const [level, share] = [at_least ?? at_most, isPercent(metric.unit)];
  const limit = ` ${at_least === null ? "at most" : "at least"} ${typed(level, metric)}${share ? "%" : ""}`;
  const gap = `, with groups at most ${typed(gap_at_most, metric)}${share ? " points" : ""} apart`;
  return metric.label + (level === null ? "" : limit) + (gap_at_most === null ? "" : gap);
}
