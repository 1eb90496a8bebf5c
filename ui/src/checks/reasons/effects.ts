import type { DecisionView } from "../../api";
import { percent } from "../../format";

/** A language model's effects are shares of its answers. Others are in a model's own units, which may be tiny. */
export function effectOf(effect: number, { prompt, factors }: DecisionView): string {
  if (prompt !== null) return percent(effect);
  const largest = Math.max(...factors.map((factor) => Math.abs(factor.effect))) || 1;
  const digits = Math.min(8, Math.max(0, 2 - Math.floor(Math.log10(largest))));
  const text = Math.abs(effect).toFixed(digits);
  return effect < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}
