// The shape of the front end: only a check's own folder knows it, and imports run one way.

import { describe, expect, test } from "vitest";

const read = import.meta.glob<string>(["./**/*.{ts,svelte}", "!**/*.test.ts", "!./api/types.ts"], {
  query: "?raw",
  import: "default",
  eager: true,
});
const sources = new Map(Object.entries(read).map(([path, text]) => [path.slice("./".length), text]));

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
const checkOf = (path: string): string | undefined => /^checks\/([^/]+)\//.exec(path)?.[1];

/** The files that one imports, other than for their types. */
function importsOf(path: string): string[] {
  const statements = sources.get(path)?.matchAll(/^\s*(?:import|export) (?!type )(?:[^;"]* from )?"(\.[^"]*)"/gm) ?? [];
  return [...statements].flatMap(([, to = ""]) => {
    const target = new URL(to, `file:///${path}`).pathname.slice(1).replace(/\/$/, "");
    return [target, `${target}.ts`, `${target}/index.ts`].find((file) => sources.has(file)) ?? [];
  });
}

/** Each import across folders that lies on a circle. */
function circles(files: string[], next: (file: string) => string[]): string[] {
  function leads(from: string, to: string): boolean {
    const reached = new Set([from]);
    for (const file of reached) for (const other of next(file)) reached.add(other);
    return reached.has(to);
  }
  return files.flatMap((file) =>
    next(file)
      .filter((other) => folderOf(other) !== folderOf(file) && leads(other, file))
      .map((other) => `${file} → ${other}`),
  );
}

describe("a shared file", () => {
  /** Plan keys, metrics and tables of the checks that are not also everyday words. */
  const OWN_WORDS = [
    ...["other_judges", "max_removals", "fidelity", "informativeness", "correctness"],
    ...["robustness", "cost_model", "comparisons", "error_distance", "responder", "preferences"],
  ];
  const names = [...new Set([...sources.keys()].flatMap((path) => checkOf(path) ?? []))];
  /** A name that is an everyday word counts only as code spells it: a key, a string, a path or a type. */
  const EVERYDAY = ["reasons"];
  const asCode = (name: string): string => `(?<=[\\w?)\\]]\\.|["'\`/[])${name}|${name}(?=[\\w"'\`/\\]]|\\??\\.\\w)`;
  const spellings = names.map((name) => (EVERYDAY.includes(name) ? asCode(name) : name));
  const naming = new RegExp([...spellings, ...OWN_WORDS].join("|"), "gi");
  const EXEMPT = ["checks/index.ts"];

  test("may use an everyday word, but not as code", () => {
    const code = ["plan.reasons", 'check === "reasons"', "ReasonsPlan", "checks/reasons", "reasons?.length"];
    expect(code.filter((text) => !text.match(naming))).toEqual([]);
    expect("It gives its reasons. Reasons are read.".match(naming)).toBeNull();
  });

  test("names no check", () => {
    expect(names.length).toBeGreaterThan(0);
    const shared = [...sources].filter(([path]) => !checkOf(path) && !EXEMPT.includes(path));
    const found = shared.flatMap(([path, text]) => (text.match(naming) ?? []).map((word) => `${path}: ${word}`));
    expect(found).toEqual([]);
  });
});

test("only the list imports a check", () => {
  const files = [...sources.keys()].filter((path) => path !== "checks/index.ts");
  const foreign = (path: string): string[] =>
    importsOf(path).filter((to) => checkOf(to) && checkOf(to) !== checkOf(path));
  expect(files.flatMap((path) => foreign(path).map((to) => `${path} → ${to}`))).toEqual([]);
});

test("no circle of imports crosses folders", () => {
  const imports = new Map([...sources.keys()].map((path) => [path, importsOf(path)]));
  expect(imports.get("screens/plan/Plan.svelte")).toContain("checks/index.ts");
  expect(circles([...imports.keys()], (file) => imports.get(file) ?? [])).toEqual([]);
});

test("a circle is found only where it crosses folders", () => {
  const imports: Record<string, string[]> = { "a/1": ["a/2", "b/1"], "a/2": ["a/1", "c/1"], "b/1": ["a/2"] };
  expect(circles(Object.keys(imports), (file) => imports[file] ?? [])).toEqual(["a/1 → b/1", "b/1 → a/2"]);
});
