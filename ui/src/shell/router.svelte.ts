import { address, parse, type Route } from "../routes";

class Router {
  #hash = $state(location.hash);
  readonly route = $derived(parse(this.#hash));

  constructor() {
    addEventListener("hashchange", () => (this.#hash = location.hash));
  }

  go(route: Route): void {
    location.hash = this.#hash = address(route);
  }

  /** For changes that Back should skip, such as each letter of a search. */
  replace(route: Route): void {
    location.replace((this.#hash = address(route)));
  }
}

export const router = new Router();
