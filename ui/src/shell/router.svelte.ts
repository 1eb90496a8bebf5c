import { address, parse, type Route } from "../routes";
import { returnTo, spot, type Spot } from "./scrolling";

class Router {
  #hash = $state(location.hash);
  readonly route = $derived(parse(this.#hash));

  /** This entry's place in the history, and the last one's. */
  #at = $state(-1);
  #last = $state(0);
  readonly hasBack = $derived(this.#at > 0);
  readonly hasForward = $derived(this.#at < this.#last);

  /** Where each entry was left. */
  readonly #spots: (Spot | undefined)[] = [];

  constructor() {
    this.#arrive();
    addEventListener("hashchange", () => this.#arrive());
  }

  /** A browser tells nothing of its history, so each entry is numbered when it is first seen. */
  #arrive(): void {
    const known: unknown = history.state;
    if (location.hash !== this.#hash) this.#spots[this.#at] = spot();
    this.#at = typeof known === "number" ? known : this.#at + 1;
    this.#last = typeof known === "number" ? Math.max(known, this.#last) : this.#at;
    history.replaceState(this.#at, "");
    this.#hash = location.hash;
    const left = typeof known === "number" && this.#spots[known];
    if (left) returnTo(left);
  }

  go(route: Route): void {
    this.#spots[this.#at] = spot();
    location.hash = this.#hash = address(route);
  }

  /** For changes that Back should skip, such as each letter of a search. */
  replace(route: Route): void {
    history.replaceState(this.#at, "", (this.#hash = address(route)));
  }
}

export const router = new Router();
