import type { PathRequest } from "./host";

/** The question that the in-page file chooser is asking, if any. */
class Chooser {
  request = $state.raw<PathRequest | null>(null);
  #resolve: (paths: string[]) => void = () => {};

  ask(request: PathRequest): Promise<string[]> {
    this.answer();
    this.request = request;
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  answer(...paths: string[]): void {
    this.request = null;
    this.#resolve(paths);
  }
}

export const chooser = new Chooser();
