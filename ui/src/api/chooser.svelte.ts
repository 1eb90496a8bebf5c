import type { PathRequest } from "./host";

/** The question that the in-page file chooser is asking, if any. */
class Chooser {
  request = $state.raw<PathRequest | null>(null);
  #resolve: (path: string | null) => void = () => {};

  ask(request: PathRequest): Promise<string | null> {
    this.answer(null);
    this.request = request;
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  answer(path: string | null): void {
    this.request = null;
    this.#resolve(path);
  }
}

export const chooser = new Chooser();
