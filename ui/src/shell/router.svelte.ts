import { address, parse, type Route } from "../routes";

class Router {
  #hash = $state(location.hash);
  readonly route = $derived(parse(this.#hash));

  /** This entry's place in the history, and the last one's. */
  #at = $state(-1);
  #last = $state(0);
  readonly hasBack = $derived(this.#at > 0);
  readonly hasForward = $derived(this.#at < this.#last);

  constructor() {
    this.#arrive();
    addEventListener("hashchange", () => this.#arrive());
  }

  /** A browser tells nothing of its history, so each entry is numbered when it is first seen. */
  #arrive(): void {
    const known: unknown = history.state;
    this.#at = typeof known === "number" ? known : this.#at + 1;
    this.#last = typeof known === "number" ? Math.max(known, this.#last) : this.#at;
    history.replaceState(this.#at, "");
    this.#hash = location.hash;
  }

  go(route: Route): void {
    location.hash = this.#hash = address(route);
  }

  /** For changes that Back should skip, such as each letter of a search. */
  replace(route: Route): void {
    history.replaceState(this.#at, "", (this.#hash = address(route)));
  }
}

export const router = new Router();
