import { host } from "./host";
import type { Consent } from "./types";

const keyOf = ({ file, sha256 }: Consent): string => `${sha256} ${file}`;

/** The question whether a model's code may run. Requests that meet the same code at once share one. */
class CodeQuestion {
  asking = $state.raw<Consent | null>(null);
  #resolve: (allowed: boolean) => void = () => {};
  #latest: Promise<unknown> = Promise.resolve();
  #open: Record<string, Promise<boolean>> = {};
  #declined: Record<string, boolean> = {};

  /** Whether the user has allowed it, and the engine has kept that. */
  ask(consent: Consent): Promise<boolean> {
    const key = keyOf(consent);
    const turn = async (): Promise<boolean> => {
      this.asking = consent;
      const allowed = await new Promise<boolean>((resolve) => (this.#resolve = resolve));
      this.#declined[key] = !allowed;
      delete this.#open[key];
      if (allowed) await host.send({ type: "AllowCode", args: { consent } });
      return allowed;
    };
    return (this.#open[key] ??= this.#latest = this.#latest.then(turn, turn));
  }

  /** For requests that a screen makes by itself, which would otherwise ask at every keystroke. */
  async askOnce(consent: Consent): Promise<boolean> {
    return !this.#declined[keyOf(consent)] && this.ask(consent);
  }

  answer(allowed: boolean): void {
    this.asking = null;
    this.#resolve(allowed);
  }
}

export const codeQuestion = new CodeQuestion();

/** Does `attempt` again each time that the user allows the code which it stopped at. */
export async function withConsent<Value>(
  attempt: () => Promise<Value>,
  ask: (consent: Consent) => Promise<boolean>,
): Promise<Value> {
  const allowed: string[] = [];
  for (;;) {
    try {
      return await attempt();
    } catch (thrown) {
      const consent = (thrown as { consent?: Consent } | null)?.consent;
      if (!consent || allowed.includes(keyOf(consent)) || !(await ask(consent))) throw thrown;
      allowed.push(keyOf(consent));
    }
  }
}
