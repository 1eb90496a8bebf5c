// Where a screen was scrolled to, and what was unfolded on it, so that Back returns to the same spot.

export interface Spot {
  offsets: { left: number; top: number }[];
  unfolded: string[];
}

/** How long a screen may take to grow to its old length. */
const PATIENCE = 30_000;
const INTERRUPTIONS = ["wheel", "pointerdown", "keydown", "hashchange"];

const bodies = (): Element[] => [...document.querySelectorAll("main .scroll.grow")];
const folds = (): HTMLDetailsElement[] => [...document.querySelectorAll<HTMLDetailsElement>("main details")];

/** Folds may share a title, so each is known by its turn among those too. */
function named(all: HTMLDetailsElement[]): [string, HTMLDetailsElement][] {
  const titles = all.map((fold) => fold.querySelector("summary")?.textContent ?? "");
  return all.map((fold, at) => [
    `${titles.slice(0, at).filter((one) => one === titles[at]).length} ${titles[at]}`,
    fold,
  ]);
}

export function spot(): Spot {
  return {
    offsets: bodies().map((body) => ({ left: body.scrollLeft, top: body.scrollTop })),
    unfolded: named(folds()).flatMap(([name, fold]) => (fold.open ? [name] : [])),
  };
}

/** A screen arrives piece by piece, so this holds the spot until all is there, or the user moves. */
export function returnTo({ offsets, unfolded }: Spot): void {
  const [stop, deadline] = [new AbortController(), performance.now() + PATIENCE];
  for (const event of INTERRUPTIONS)
    addEventListener(event, () => stop.abort(), { capture: true, signal: stop.signal });

  function hold(): void {
    if (stop.signal.aborted) return;
    for (const [name, fold] of named(folds())) fold.open ||= unfolded.includes(name);
    const all = bodies();
    all.forEach((body, at) => body.scrollTo({ ...offsets[at], behavior: "instant" }));
    const isThere = offsets.every(({ top }, at) => Math.abs((all[at]?.scrollTop ?? 0) - top) < 1);
    if ((isThere && !document.querySelector('main [aria-busy="true"]')) || performance.now() > deadline) stop.abort();
    else requestAnimationFrame(hold);
  }
  requestAnimationFrame(hold);
}
