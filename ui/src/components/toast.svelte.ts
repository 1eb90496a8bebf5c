import { asError, type ApiError } from "../api";

/** A word on an action that has no place of its own on the screen. Failures stay until dismissed. */
class Toast {
  message = $state.raw<string | ApiError | null>(null);
  #timer: ReturnType<typeof setTimeout> | undefined;

  show(message: string | ApiError | null): void {
    clearTimeout(this.#timer);
    this.message = message;
    if (typeof message === "string") this.#timer = setTimeout(() => (this.message = null), 6000);
  }

  /** Runs an action, and shows the sentence that it gives or the error that it throws. */
  async report(action: () => Promise<string | void>): Promise<void> {
    try {
      this.show((await action()) ?? null);
    } catch (thrown) {
      this.show(asError(thrown));
    }
  }
}

export const toast = new Toast();
