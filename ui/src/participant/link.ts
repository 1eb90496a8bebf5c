// A participant's link: who it says they are, and the server behind it.

import type { ApiError, Prolific, Sitting } from "../api/types";
import type { Send } from "./session.svelte";

const PATIENCE_MS = 15_000;

export function newToken(): string {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function prolificIds({ searchParams }: URL): Prolific | null {
  const get = (name: string): string | null => searchParams.get(name)?.trim() || null;
  const participant = get("PROLIFIC_PID");
  return participant ? { participant, study: get("STUDY_ID"), session: get("SESSION_ID") } : null;
}

/** Where storage is forbidden, the token lasts as long as the page. */
function keptToken(key: string): string {
  const fresh = newToken();
  try {
    const token = localStorage.getItem(key) ?? fresh;
    localStorage.setItem(key, token);
    return token;
  } catch {
    return fresh;
  }
}

export function overHttp(link: URL): { send: Send; fromProlific: boolean } {
  const prolific = prolificIds(link);
  const token = keptToken(`whyso.study ${link.pathname} ${prolific?.participant ?? ""}`);
  const send: Send = async (action) => {
    const reply = await fetch(link.pathname, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ token, prolific, action }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const body: unknown = await reply.json();
    // Only the study's own reply is a receipt. A proxy or a hotel's login page may answer in its place.
    if (reply.ok && "stage" in Object(body)) return body as Sitting;
    throw body as ApiError;
  };
  return { send, fromProlific: prolific !== null };
}
