import type { ApiError } from "../api/types";
import { capitalised } from "../format";

const REWORDINGS: [RegExp, string][] = [
  [/\ban \[llm\.NAME\](?: table)?/g, "a language model of the Narrators screen"],
  [/\ban \[llm\.([\w-]+)\] table/g, "a language model called $1 on the Narrators screen"],
  [/(^|\b(?:of|and|under) )\[(faithfulness|stability|recourse|concepts|dialogue)\](?=[ .])/g, "$1the $2 check"],
  [/(^|\b(?:of|and|under) )\[recommender\](?=[ .])/g, "$1the recommender"],
];

function reworded(text: string): string {
  const plain = REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), text);
  return text.startsWith("[") ? capitalised(plain) : plain;
}

/** The engine's errors also serve the command line. Here they name a control in place of a flag or a TOML table. */
export function inWindow(error: ApiError): ApiError {
  if ("read" in error) return { ...error, cure: `${error.cure.replace(/\.$/, "")}, under “Correct how it is read”.` };
  const isOfPlanFile = error.message.includes(".toml");
  return isOfPlanFile ? error : { ...error, message: reworded(error.message), cure: reworded(error.cure) };
}
