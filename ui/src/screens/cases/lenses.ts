import type { LensChoice } from "../../api";
import type { Lens } from "../../routes";

/** A lens over `options`. It selects the one that the address names, or else the first. */
export function lensOver(name: string, options: string[], lens: Lens): LensChoice {
  return { name, options, selected: options.find((option) => option === lens[name]) ?? options[0] ?? "" };
}
