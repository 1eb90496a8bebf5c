// Every place in the workbench as an address, so that back, forward and reload all work.

import type { CaseFilter, CaseQuery, Over } from "./api";

export type Lens = CaseQuery["lens"];

/** A place within a project. An empty `check` is the project's first, but for findings, where it is all of them. */
export type Place =
  | { screen: "findings"; check: string }
  | { screen: "compare"; check: string; role: string; reference: string | null; lens: Lens }
  | { screen: "verdicts" | "reviews"; check: string }
  | {
      screen: "runs";
      check: string;
      other: string | null;
      run: number | null;
      figure: number;
      metric?: string;
      over?: Over;
    }
  | { screen: "cases"; query: CaseQuery; page: number }
  | { screen: "case"; query: CaseQuery; case: string }
  | { screen: "report" }
  | { screen: "data" }
  | { screen: "narrators" }
  | { screen: "studies" }
  | { screen: "plan" }
  /** A screen that a check brings. */
  | { screen: "tool"; name: string }
  /** An empty name is a new study. */
  | { screen: "study"; name: string };

export type Route = { screen: "welcome" } | { screen: "start" } | (Place & { project: string });

export const OPENING: Place = { screen: "findings", check: "" };

export const PAGE_SIZE = 50;

export function allCases(check: string): CaseQuery {
  return { check, lens: {}, search: "", sort: null, filters: [] };
}

export function checkOf(route: Route | Place): string | undefined {
  return ("query" in route ? route.query.check : "check" in route && route.check) || undefined;
}

/** A figure that rests on no case of the audit, such as a learner's accuracy, has no order for them. */
export function hasCases({ sort, filters }: CaseQuery): boolean {
  return sort !== null || filters.length > 0;
}

function writeFilter(filter: CaseFilter): string {
  if (filter.kind === "shown") return `@${filter.from}~${filter.to}`;
  return `${filter.metric}:${filter.kind === "unscored" ? "unscored" : `${filter.min ?? ""}~${filter.max ?? ""}`}`;
}

function readFilter(text: string): CaseFilter[] {
  const [, from, to] = /^@(-?\d+)~(-?\d+)$/.exec(text) ?? [];
  if (from) return [{ kind: "shown", from: Number(from), to: Number(to) }];
  const [, metric, low, high] = /^(.+):(?:unscored|([^~]*)~([^~]*))$/.exec(text) ?? [];
  if (!metric) return [];
  if (low === undefined) return [{ kind: "unscored", metric }];
  const bound = (end?: string): number | null => (end && Number.isFinite(Number(end)) ? Number(end) : null);
  return [{ kind: "range", metric, min: bound(low), max: bound(high) }];
}

export function address(route: Route): string {
  if (route.screen === "welcome") return "#/";
  if (route.screen === "start") return "#/start";
  const keys = new URLSearchParams({ project: route.project });
  const put = (key: string, value: string | null | undefined): void => void (value && keys.append(key, value));
  const putLens = (lens: Lens): void => Object.entries(lens).forEach(([name, value]) => put(`lens.${name}`, value));

  if ("check" in route) put("check", route.check);
  if (route.screen === "compare") {
    put("role", route.role);
    put("reference", route.reference);
    putLens(route.lens);
  }
  if (route.screen === "runs") {
    put("other", route.other);
    put("run", route.run?.toString());
    put("figure", route.figure ? String(route.figure) : null);
    put("metric", route.metric);
    put("over", route.over);
  }
  if ("query" in route) {
    const { check, lens, search, sort, filters } = route.query;
    put("check", check);
    putLens(lens);
    put("search", search);
    put("sort", sort && `${sort.descending ? "-" : ""}${sort.by}`);
    for (const filter of filters) put("filter", writeFilter(filter));
  }
  if (route.screen === "cases" && route.page > 0) put("page", String(route.page + 1));
  if (route.screen === "case") put("case", route.case);
  if ("name" in route) put("name", route.name);
  return `#/${route.screen}?${keys}`;
}

/** An address that means nothing leads to the welcome screen. */
export function parse(hash: string): Route {
  const [, screen, rest] = /^#\/(\w+)(?:\?(.*))?$/.exec(hash) ?? [];
  if (screen === "start") return { screen };
  const keys = new URLSearchParams(rest);
  const project = keys.get("project");
  if (!project) return { screen: "welcome" };

  const check = keys.get("check") ?? "";
  const lenses = [...keys].filter(([key]) => key.startsWith("lens."));
  const lens = Object.fromEntries(lenses.map(([key, value]) => [key.slice("lens.".length), value]));
  const sort = keys.get("sort");
  const query: CaseQuery = {
    check,
    lens,
    search: keys.get("search") ?? "",
    sort: sort ? { by: sort.replace(/^-/, ""), descending: sort.startsWith("-") } : null,
    filters: keys.getAll("filter").flatMap(readFilter),
  };

  switch (screen) {
    case "findings":
    case "verdicts":
    case "reviews":
      return { project, screen, check };
    case "runs": {
      const number = (key: string): number => Math.max(0, Number.parseInt(keys.get(key) ?? "") || 0);
      const over = (["runs", "time"] as const).find((over) => over === keys.get("over"));
      const against = { other: keys.get("other"), run: number("run") || null, figure: number("figure") };
      return { project, screen, check, ...against, metric: keys.get("metric") ?? undefined, over };
    }
    case "compare":
      return { project, screen, check, lens, role: keys.get("role") ?? "method", reference: keys.get("reference") };
    case "cases":
      return { project, screen, query, page: Math.max(0, (Number.parseInt(keys.get("page") ?? "") || 1) - 1) };
    case "case":
      return { project, screen, query, case: keys.get("case") ?? "" };
    case "tool":
    case "study":
      return { project, screen, name: keys.get("name") ?? "" };
    case "studies":
    case "data":
    case "narrators":
    case "report":
    case "plan":
      return { project, screen };
    default:
      return { screen: "welcome" };
  }
}
