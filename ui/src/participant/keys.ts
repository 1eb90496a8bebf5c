const KEYS = "123456789abcdefghijklmnopqrst";

/** The key for the option at `place`. The last, "can't tell", is always 0. */
export function keyOf(place: number, options: number): string | undefined {
  return place === options - 1 ? "0" : KEYS[place];
}

/** A new heading is read out, and the keyboard goes on from it. */
export function announce(heading: HTMLElement): void {
  heading.focus({ preventScroll: true });
  heading.closest(".participant")?.scrollIntoView();
}
