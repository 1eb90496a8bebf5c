// A file that is dropped on the page goes, as its path, to whatever lies under the pointer.

import type { Attachment } from "svelte/attachments";

const EVENT = "pathdrop";

/** `path` is null where the browser keeps it from the page. */
export function dropAt(x: number, y: number, path: string | null): void {
  document.elementFromPoint(x, y)?.dispatchEvent(new CustomEvent(EVENT, { detail: path, bubbles: true }));
}

export function takesDrop(take: (path: string | null) => void): Attachment {
  return (element) => {
    const listener = (event: Event): void => take((event as CustomEvent<string | null>).detail);
    element.addEventListener(EVENT, listener);
    return () => element.removeEventListener(EVENT, listener);
  };
}
