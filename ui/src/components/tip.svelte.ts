import type { Attachment } from "svelte/attachments";

/** The one tooltip that is showing. `Tooltip.svelte` draws it. */
export const tooltip = $state<{ shown: { text: string; anchor: Element } | null }>({ shown: null });

/** Shows `text` while an element is under the pointer or has the keyboard's focus. */
export function tip(text: string | null | undefined, delay = 250): Attachment {
  return (anchor) => {
    if (!text) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let showing = false;
    const show = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => ([tooltip.shown, showing] = [{ text, anchor }, true]), delay);
    };
    const hide = (): void => {
      clearTimeout(timer);
      // Later, because an element may be removed while the page is being drawn.
      if (showing) queueMicrotask(() => tooltip.shown?.anchor === anchor && (tooltip.shown = null));
      showing = false;
    };
    const listening = new AbortController();
    const { signal } = listening;
    anchor.addEventListener("pointerenter", show, { signal });
    anchor.addEventListener("focus", () => anchor.matches(":focus-visible") && show(), { signal });
    for (const event of ["pointerleave", "pointerdown", "blur"]) anchor.addEventListener(event, hide, { signal });
    return () => {
      listening.abort();
      hide();
    };
  };
}
