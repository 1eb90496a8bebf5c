/** Shows a dialog for as long as it is in the page, then gives the focus back. */
export function modal(dialog: HTMLDialogElement): () => void {
  const opener = document.activeElement;
  dialog.showModal();
  return () => opener instanceof HTMLElement && opener.focus();
}
