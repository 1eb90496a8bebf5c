import { expect, test } from "vitest";

import type { HistoryItem, RemovalView } from "../../api/types";
import { arranged, matching, type Row } from "./history";
import { sharedCauses, standing } from "./removal";

const set = (part: Partial<RemovalView>): RemovalView =>
  ({
    method: "smallest",
    status: "found",
    removed: [],
    optimal: false,
    bound: null,
    reason: null,
    ...part,
  }) as RemovalView;
const history = ["Fargo", "Amélie", "Heat", "Brazil"].map(
  (title) => ({ item: { id: title[0], title, details: title === "Heat" ? "Crime" : "Comedy" } }) as HistoryItem,
);
const ids = (rows: Row[]): string => rows.map(({ item }) => item.id).join("");

test("a proof is told apart from giving up", () => {
  expect(standing(set({ status: "none_exists" })).sentence).toContain("It is proved");
  expect(standing(set({ status: "none_exists", reason: "the default list" })).sentence).toContain("The default list.");
  expect(standing(set({ status: "not_found" })).sentence).toContain("may still exist");
  expect(standing(set({ optimal: true })).label).toBe("Proved least");
  expect(standing(set({ removed: [..."abcde"], bound: 3 })).sentence).toContain("none under 3");
  expect(standing(set({ status: "unscored", reason: "it has no gradients" })).sentence).toContain("no gradients");
});

test("the causes that most methods name come first", () => {
  expect(sharedCauses([set({ removed: [..."abc"] }), set({ removed: [..."dc"] })])).toEqual([..."cadb"]);
});

test("each effect stays with its item in every order", () => {
  const effects = [0.1, 0.4, -0.2, 0.3];
  expect(ids(arranged(history, effects, ["H", "F"], "causes"))).toBe("HFAB");
  expect(ids(arranged(history, effects, ["H"], "effect"))).toBe("ABFH");
  expect(ids(arranged(history, null, ["A"], "causes"))).toBe("ABHF");
  expect(arranged(history, effects, [], "title").map(({ effect }) => effect)).toEqual([0.4, 0.3, 0.1, -0.2]);
});

test("a search needs every word, and ignores case and accents", () => {
  const rows = arranged(history, null, [], "newest");
  expect(["", "AMELIE comedy", "amelie crime"].map((search) => ids(matching(rows, search)))).toEqual(["BHAF", "A", ""]);
});
