import { expect, test } from "vitest";

import type { CaseQuery } from "./api/types";
import { address, allCases, parse, type Route } from "./routes";

const project = "C:\\Audits\\50% & more #1?";
const query: CaseQuery = {
  check: "faithfulness",
  lens: { method: "accent", narrator: "a=b&c" },
  search: "amélie +1 ",
  sort: { by: "size", descending: true },
  filters: [
    { kind: "range", metric: "size", min: 0, max: null },
    { kind: "range", metric: "pos@5:x", min: -1e-7, max: 0.25 },
    { kind: "unscored", metric: "correctness" },
  ],
};

test.each<Route>([
  { screen: "welcome" },
  { screen: "start" },
  { screen: "data", project },
  { screen: "plan", project },
  { screen: "report", project },
  { screen: "tool", project, name: "Judges" },
  { screen: "findings", project, check: "" },
  { screen: "compare", project, check: "faithfulness", role: "narrator", reference: "rules", lens: query.lens },
  { screen: "runs", project, check: "reasons", other: null, run: 2, figure: 1, metric: "names_top", over: "time" },
  { screen: "cases", project, query: { ...query, filters: [{ kind: "shown", from: -5, to: 1e12 }] }, page: 0 },
  { screen: "cases", project, query, page: 3 },
  { screen: "cases", project, query: allCases(""), page: 0 },
  { screen: "case", project, query, case: "0870/../x" },
])("$screen survives being an address", (route) => {
  expect(parse(new URL(address(route), "http://localhost").hash)).toEqual(route);
});

test.each(["", "#", "#/nowhere?project=p", "#/cases", "#token=secret", "#/%%%"])(
  "%j leads to the welcome screen",
  (hash) => {
    expect(parse(hash)).toEqual({ screen: "welcome" });
  },
);

test("a garbled page or filter is left out", () => {
  const route = parse("#/cases?project=p&page=-4&filter=size&filter=size:x~3");
  expect(route).toMatchObject({ page: 0, query: { filters: [{ metric: "size", min: null, max: 3 }] } });
});
