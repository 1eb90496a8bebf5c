// Stored requests and replies, made readable.

import { capitalised } from "../../format";

interface Message {
  role: string;
  content: string;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON indented, and anything else as it is. */
export function tidied(text: string): string {
  return JSON.stringify(parsed(text), null, 2) ?? text;
}

/** A chat's messages and then its settings, or any other request whole. */
export function messages(request: string): Message[] {
  const { messages, ...settings } = (parsed(request) ?? {}) as { messages?: Message[] };
  if (!Array.isArray(messages)) return [{ role: "Request", content: tidied(request) }];
  const said = messages.map(({ role, content }) => ({ role: capitalised(role), content }));
  return [...said, { role: "Settings", content: JSON.stringify(settings) }];
}
