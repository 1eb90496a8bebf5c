import { asError, call, type Args, type Reply } from "./call";
import type { Api, ApiError } from "./types";

interface Options {
  /** Milliseconds to wait for typing to pause. The first request never waits. */
  delay?: number;
  /** Asks again whenever this changes. */
  revision?: () => unknown;
}

/** A reply, as a screen sees it. The last one stays in place while the next is on its way. */
export interface Answer<Value> {
  readonly value: Value | null;
  readonly error: ApiError | null;
  readonly loading: boolean;
  reload(): void;
}

/**
 * Keeps the reply to a request up to date with its arguments, and drops replies to arguments that
 * have since changed. Null arguments ask nothing. Call it while a component is being set up.
 */
export function query<Name extends keyof Api>(
  name: Name,
  args: () => Args<Name> | null,
  { delay = 0, revision }: Options = {},
): Answer<Reply<Name>> {
  let value = $state.raw<Reply<Name> | null>(null);
  let error = $state.raw<ApiError | null>(null);
  let loading = $state(true);
  let attempt = $state(0);
  // As text, so that equal arguments in a new object ask nothing again.
  const wanted = $derived(JSON.stringify(args()));
  const revised = $derived(revision?.());
  let current: string | null = null;
  let sent = 0;
  let shown = 0;

  async function ask(text: string): Promise<void> {
    const turn = ++sent;
    const outcome = await call(name, JSON.parse(text) as Args<Name>).then(
      (reply) => ({ value: reply, error: null }),
      (thrown) => ({ value: null, error: asError(thrown) }),
    );
    if (text !== current || turn < shown) return;
    shown = turn;
    ({ value, error } = outcome);
    loading = false;
  }

  $effect(() => {
    void [attempt, revised];
    const text = wanted;
    if (text === "null") {
      [value, error, loading] = [null, null, false];
      return;
    }
    current = text;
    loading = true;
    const timer = delay > 0 && sent > 0 ? setTimeout(ask, delay, text) : void ask(text);
    return () => {
      clearTimeout(timer);
      current = null;
    };
  });

  return {
    get value() {
      return value;
    },
    get error() {
      return error;
    },
    get loading() {
      return loading;
    },
    reload: () => void attempt++,
  };
}
