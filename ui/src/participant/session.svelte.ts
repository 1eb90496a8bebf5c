// One participant's way through a study. The page shows only what the engine has confirmed.

import type { ApiError, Sitting, StudyAction, StudyScreen } from "../api/types";

export type Send = (action: StudyAction) => Promise<Sitting>;

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 5000;
/** Asking again would only be refused again. Anything else may pass. */
const FINAL: unknown[] = ["usage", "not_found"];

export class Session {
  sitting = $state.raw<Sitting | null>(null);
  /** The request that has not been confirmed yet, and whether it has failed at least once. */
  pending = $state.raw<StudyAction | null>(null);
  retrying = $state(false);
  refusal = $state.raw<ApiError | null>(null);
  /** A practice question that has been answered, while its lesson is read. */
  practised = $state.raw<{ screen: StudyScreen; place: number } | null>(null);
  #send: Send;
  #shownAt = 0;
  #stopped = false;
  #withdrawing = false;

  constructor(send: Send) {
    this.#send = send;
  }

  /** Sends it until it is confirmed or refused. Every action is safe to send twice. */
  async act(action: StudyAction): Promise<void> {
    if (!this.pending) await this.#deliver(action);
  }

  /** It takes the place of any request that is still unconfirmed, which is not sent again. */
  async #deliver(action: StudyAction): Promise<void> {
    [this.pending, this.refusal] = [action, null];
    const isWanted = (): boolean => !this.#stopped && this.pending === action;
    for (let wait = FIRST_WAIT_MS; isWanted(); wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
      try {
        const sitting = await this.#send(action);
        if (isWanted()) this.#arrive(sitting, action);
        break;
      } catch (thrown) {
        if (!isWanted()) break;
        if (FINAL.includes((thrown as ApiError | null)?.code)) {
          this.refusal = thrown as ApiError;
          break;
        }
        this.retrying = true;
        await pause(wait);
      }
    }
    if (this.pending === action) [this.pending, this.retrying] = [null, false];
  }

  async withdraw(): Promise<void> {
    this.#withdrawing = true;
    // An answer that was on its way moves the turn on, and the withdrawal is then sent again.
    for (let sent: number | null = null; this.#withdrawing;) {
      const stage = this.sitting?.stage;
      if (stage?.kind !== "rating" || stage.turn === sent) return;
      await this.#deliver({ kind: "withdraw", turn: (sent = stage.turn) });
    }
  }

  /** Takes back a withdrawal that is not confirmed, so that a copy of it which arrives late deletes nothing. */
  stay(): void {
    this.#withdrawing = false;
    const turn = this.pending?.kind === "withdraw" ? this.pending.turn : null;
    if (turn !== null) void this.#deliver({ kind: "stay", turn });
  }

  #arrive(sitting: Sitting, action: StudyAction): void {
    const screen = this.sitting?.stage.kind === "rating" ? this.sitting.stage.screen : null;
    this.practised = action.kind === "answer" && screen?.lesson ? { screen, place: action.place } : null;
    [this.sitting, this.#shownAt] = [sitting, performance.now()];
  }

  answer(place: number): void {
    const stage = this.sitting?.stage;
    if (stage?.kind !== "rating" || !stage.screen || this.practised) return;
    const millis = Math.min(2 ** 31, Math.round(performance.now() - this.#shownAt));
    void this.act({ kind: "answer", turn: stage.turn, step: stage.step, place, millis });
  }

  undo(): void {
    const stage = this.sitting?.stage;
    if (stage?.kind === "rating" && stage.step > 0) void this.act({ kind: "undo", turn: stage.turn });
  }

  leaveLesson(): void {
    [this.practised, this.#shownAt] = [null, performance.now()];
  }

  stop(): void {
    this.#stopped = true;
  }
}

/** It ends early when the connection comes back. */
function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      globalThis.removeEventListener?.("online", end);
      resolve();
    };
    globalThis.addEventListener?.("online", end);
    setTimeout(end, milliseconds);
  });
}
