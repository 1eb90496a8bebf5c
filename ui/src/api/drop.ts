// Files that are dropped on the page go, as their paths, to whatever lies under the pointer.

import type { Attachment } from "svelte/attachments";

const EVENT = "pathdrop";

export const NO_PATH = "A browser does not say where a dropped file lies. Choose it, or use the desktop window.";

/** `paths` is empty where the browser keeps them from the page. */
export function dropAt(x: number, y: number, paths: string[]): void {
  document.elementFromPoint(x, y)?.dispatchEvent(new CustomEvent(EVENT, { detail: paths, bubbles: true }));
}

export function takesDrop(take: (paths: string[]) => void): Attachment {
  return (element) => {
    const listener = (event: Event): void => take((event as CustomEvent<string[]>).detail);
    element.addEventListener(EVENT, listener);
    return () => element.removeEventListener(EVENT, listener);
  };
}
