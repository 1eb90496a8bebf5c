import { beforeEach, expect, test, vi } from "vitest";

import { call } from "./call";
import { codeQuestion } from "./consent.svelte";
import { host } from "./host";
import type { Consent, Job } from "./types";
import { Work } from "./work.svelte";

let consent: Consent;
let sent: string[];
let files = 0;
const refusal = (): object => ({ code: "needs_consent", message: "It is code.", hint: "Allow it.", consent });

beforeEach(() => {
  [consent, sent] = [{ file: `/models/${++files}.py`, sha256: "ab", python: "python3" }, []];
  vi.spyOn(host, "send").mockImplementation(({ type }) => {
    sent.push(type);
    return sent.includes("AllowCode") ? Promise.resolve("answer") : Promise.reject(refusal() as Error);
  });
});

async function answer(allowed: boolean): Promise<void> {
  await vi.waitFor(() => expect(codeQuestion.asking).toEqual(consent));
  codeQuestion.answer(allowed);
}

test("requests that meet the same code ask once, and are made again", async () => {
  const both = Promise.all([call("Home", {}), call("DataSets", {})]);
  await answer(true);
  expect(await both).toEqual(["answer", "answer"]);
  expect(sent).toEqual(["Home", "DataSets", "AllowCode", "Home", "DataSets"]);
});

test("after a no, a screen's own requests fail without asking, and work that the user starts asks again", async () => {
  const first = expect(call("Home", {})).rejects.toEqual(refusal());
  await answer(false);
  await first;
  await expect(call("Home", {})).rejects.toEqual(refusal());
  expect([codeQuestion.asking, sent]).toEqual([null, ["Home", "Home"]]);

  const end = (): object => (sent.includes("AllowCode") ? { kind: "written" } : { kind: "failed", error: refusal() });
  const ended = new Work().follow(() => Promise.resolve({ end: end() } as Job));
  await answer(true);
  expect(await ended).toEqual({ kind: "written" });
});
