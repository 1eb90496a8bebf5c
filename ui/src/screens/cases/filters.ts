import type { CaseFilter, Metric } from "../../api";
import { day, isPercent, observed } from "../../format";

/** A filter in words, for its chip. */
export function describe(filter: CaseFilter, metrics: Metric[]): string {
  if (filter.kind === "shown") {
    const [from, to] = [day(filter.from), day(filter.to)];
    return from === to ? `Shown on ${from}` : `Shown from ${from} to ${to}`;
  }
  const metric = metrics.find(({ name }) => name === filter.metric);
  const label = metric?.label ?? filter.metric;
  if (filter.kind === "unscored") return `${label}: unscored`;
  const { min, max } = filter;
  const show = (value: number): string => observed(value, metric?.unit ?? "score");
  if (metric?.unit === "rate") {
    const [no, yes] = [0, 1].map((value) => value >= (min ?? 0) && value <= (max ?? 1));
    if (no !== yes) return `${label}: ${yes ? "yes" : "no"}`;
  }
  if (min === null) return `${label}: ${max === null ? "scored" : `at most ${show(max)}`}`;
  if (max === null) return `${label}: at least ${show(min)}`;
  return `${label}: ${min === max ? show(min) : `${show(min)} to ${show(max)}`}`;
}

/** A range whose ends were typed as the metric is shown, so in percent for a share. */
export function typedRange(metric: Metric, min: number | null, max: number | null): CaseFilter {
  const stored = (end: number | null): number | null => (end !== null && isPercent(metric.unit) ? end / 100 : end);
  return { kind: "range", metric: metric.name, min: stored(min), max: stored(max) };
}
