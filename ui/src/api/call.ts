import { codeQuestion, withConsent } from "./consent.svelte";
import { host } from "./host";
import type { Api, ApiError } from "./types";

export type Args<Name extends keyof Api> = Api[Name]["args"];
export type Reply<Name extends keyof Api> = Api[Name]["reply"];

/** Makes one request of the engine, and asks the user if it needs a model's code to run. Rejects with an `ApiError`. */
export function call<Name extends keyof Api>(type: Name, args: Args<Name>): Promise<Reply<Name>> {
  const send = (): Promise<Reply<Name>> => host.send({ type, args }) as Promise<Reply<Name>>;
  return withConsent(send, (consent) => codeQuestion.askOnce(consent));
}

/** Whatever was thrown, as something that can be shown. */
export function asError(thrown: unknown): ApiError {
  if (typeof thrown === "object" && thrown !== null && "code" in thrown && "hint" in thrown) return thrown as ApiError;
  return {
    code: "internal",
    message: `Whyso met a fault of its own: ${thrown instanceof Error ? thrown.message : String(thrown)}.`,
    hint: "Finished work is saved. Please report this message.",
  };
}
