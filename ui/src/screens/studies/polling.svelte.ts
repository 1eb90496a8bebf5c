const EVERY_MS = 2000;

/** A number that rises every few seconds while the page is in view. Call it while a component is being set up. */
export function polling(): () => number {
  let now = $state(0);
  $effect(() => {
    const timer = setInterval(() => document.hidden || now++, EVERY_MS);
    return () => clearInterval(timer);
  });
  return () => now;
}
