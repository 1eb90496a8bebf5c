/** Whether a key press is free to be a shortcut: no modifier, no dialog, and nobody typing. */
function isShortcut(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return false;
  const typing = "input:not([type=checkbox], [type=radio]), select, textarea, dialog";
  return !(event.target instanceof Element && event.target.closest(typing));
}

/** A listener that runs the action for a key, where that key is free. */
export function shortcuts(actions: Record<string, () => unknown>): (event: KeyboardEvent) => void {
  return (event) => {
    const action = actions[event.key];
    if (!action || !isShortcut(event)) return;
    event.preventDefault();
    action();
  };
}

/** Moves the focus by `step` among `elements`, or to the first if it is elsewhere. */
export function moveFocus(elements: Iterable<HTMLElement>, step: number): void {
  const all = [...elements];
  const at = all.findIndex((element) => element === document.activeElement);
  all[at < 0 ? 0 : Math.max(0, Math.min(all.length - 1, at + step))]?.focus();
}

export const COMMAND_KEY = /Mac/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** −1 or 1 for the keys and mouse buttons that go back and forward in a browser, and otherwise 0. */
export function historyStep(event: KeyboardEvent | MouseEvent): number {
  if (!(event instanceof KeyboardEvent)) return { 3: -1, 4: 1 }[event.button] ?? 0;
  if (COMMAND_KEY === "⌘") return (event.metaKey && { "[": -1, "]": 1 }[event.key]) || 0;
  return (event.altKey && { ArrowLeft: -1, ArrowRight: 1 }[event.key]) || 0;
}
