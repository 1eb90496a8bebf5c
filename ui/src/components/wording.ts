import type { ApiError } from "../api/types";
import { capitalised } from "../format";

const REWORDINGS: [RegExp, string][] = [
  [/\ban \[llm\.NAME\](?: table)?/g, "a language model of the Writers screen"],
  [/\ban \[llm\.([\w-]+)\] table/g, "a language model called $1 on the Writers screen"],
  [/(^|\b(?:of|and|under) )\[(recommender|groups)\](?=[ .])/g, "$1the $2"],
  [/(^|\b(?:of|and|under) )\[([a-z]+)\](?=[ .])/g, "$1the $2 check"],
  [/^\[\[(?!threshold)([a-z]+)\]\](?= )/g, "a part of the $1 check"],
];

function reworded(text: string): string {
  const plain = REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), text);
  return text.startsWith("[") ? capitalised(plain) : plain;
}

/** The engine's errors also serve the command line. Here they name a control in place of a flag or a TOML table. */
export function inWindow(error: ApiError): ApiError {
  if (error.consent) return { ...error, hint: "It runs only once you allow it." };
  if ("read" in error) return { ...error, hint: `${error.hint.replace(/\.$/, "")}, under “Correct how it is read”.` };
  const isOfPlanFile = error.message.includes(".toml");
  return isOfPlanFile ? error : { ...error, message: reworded(error.message), hint: reworded(error.hint) };
}
