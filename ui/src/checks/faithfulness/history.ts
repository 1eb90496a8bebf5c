// The rows of the history panel: searched and put in order.

import type { HistoryItem } from "../../api";
import { folded } from "../../format";

export type Order = "causes" | "effect" | "newest" | "title";

export interface Row extends HistoryItem {
  /** Null until the model has answered. */
  effect: number | null;
}

/** `history` is oldest first, and `effects` in the same order. Ties go to the newer item. */
export function arranged(history: HistoryItem[], effects: number[] | null, causes: string[], order: Order): Row[] {
  const rows = history.map((entry, at) => ({ ...entry, effect: effects?.[at] ?? null })).reverse();
  const places = new Map(causes.map((id, place) => [id, place]));
  const place = (row: Row): number => places.get(row.item.id) ?? causes.length;
  const byEffect = (a: Row, b: Row): number => (b.effect ?? 0) - (a.effect ?? 0);
  const compare: Record<Order, (a: Row, b: Row) => number> = {
    causes: (a, b) => place(a) - place(b) || byEffect(a, b),
    effect: byEffect,
    newest: () => 0,
    title: (a, b) => a.item.title.localeCompare(b.item.title),
  };
  return rows.sort(compare[order]);
}

/** The rows in whose title or details every word of `search` stands. */
export function matching(rows: Row[], search: string): Row[] {
  const words = folded(search).split(/\s+/).filter(Boolean);
  if (!words.length) return rows;
  return rows.filter(({ item }) => {
    const text = folded(`${item.title} ${item.details}`);
    return words.every((word) => text.includes(word));
  });
}
