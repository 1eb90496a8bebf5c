import { asError } from "./call";
import type { ApiError } from "./types";

/** A request that is made only when the user asks, since it reaches out to a server. */
export class Attempt<Value> {
  /** Undefined until it has succeeded. */
  value = $state.raw<Value | undefined>();
  error = $state.raw<ApiError | null>(null);
  busy = $state(false);
  #latest = 0;

  async run(request: () => Promise<Value>): Promise<void> {
    this.clear();
    const turn = this.#latest;
    this.busy = true;
    const outcome = await request().then(
      (value) => ({ value }),
      (thrown: unknown) => ({ error: asError(thrown) }),
    );
    if (turn === this.#latest) Object.assign(this, outcome, { busy: false });
  }

  /** Forgets the outcome, and drops that of a request still under way. */
  clear(): void {
    this.#latest++;
    Object.assign(this, { value: undefined, error: null, busy: false });
  }
}
