import { afterEach, expect, test, vi } from "vitest";

import type { Sitting, StudyAction } from "../api/types";
import { prolificIds } from "./link";
import { Session } from "./session.svelte";

const screen = { wording: "?", context: [], texts: [], options: [], lesson: null };
const at = (step: number): Sitting => ({
  title: "",
  overtaken: false,
  stage: { kind: "rating", turn: step, step, steps: 9, screen },
});

afterEach(() => void vi.useRealTimers());

test("an answer is sent again, unchanged, until it is stored, and nothing moves before that", async () => {
  vi.useFakeTimers();
  const sent: StudyAction[] = [];
  const faults = [new TypeError("offline"), { code: "busy" }, null];
  const session = new Session(async (action) => {
    if (action.kind === "look") return at(0);
    if (sent.push(action) <= faults.length) throw faults[sent.length - 1];
    return at(1);
  });
  await session.act({ kind: "look" });
  session.answer(1);
  await vi.advanceTimersByTimeAsync(600);
  session.answer(0);
  expect([session.retrying, session.sitting]).toEqual([true, at(0)]);
  await vi.advanceTimersByTimeAsync(10_000);
  expect([session.retrying, session.sitting]).toEqual([false, at(1)]);
  expect(sent).toEqual(Array(4).fill(expect.objectContaining({ turn: 0, place: 1 })));
});

test("a refusal is shown and not sent again", async () => {
  const send = vi.fn().mockRejectedValue({ code: "not_found", message: "", hint: "" });
  const session = new Session(send);
  await session.act({ kind: "look" });
  expect([session.refusal?.code, send.mock.calls.length, session.pending]).toEqual(["not_found", 1, null]);
});

test("Prolific's parameters are read from the link", () => {
  const ids = (query: string): unknown => prolificIds(new URL(`http://127.0.0.1/study/key${query}`));
  expect(ids("?PROLIFIC_PID=p&STUDY_ID=s&SESSION_ID=x")).toEqual({ participant: "p", study: "s", session: "x" });
  expect(ids("?PROLIFIC_PID=&STUDY_ID=s")).toBeNull();
});

test("a withdrawal that is taken back is not sent again, and its turn is used up", async () => {
  vi.useFakeTimers();
  const arrived: StudyAction[] = [];
  let online = true;
  const session = new Session(async (action) => {
    if (!online) throw new TypeError("offline");
    arrived.push(action);
    return at(3);
  });
  await session.act({ kind: "look" });
  online = false;
  void session.withdraw();
  await vi.advanceTimersByTimeAsync(2000);
  session.stay();
  online = true;
  await vi.advanceTimersByTimeAsync(20_000);
  expect([arrived, session.pending]).toEqual([[{ kind: "look" }, { kind: "stay", turn: 3 }], null]);
});
