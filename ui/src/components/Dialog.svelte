<!-- A modal form, open for as long as it is in the page. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Button from "./Button.svelte";

  interface Props {
    title: string;
    /** The name of the button that submits it. Without one it is only read, and closed. */
    action?: string;
    ready?: boolean;
    wide?: boolean;
    onsubmit?: () => unknown;
    onclose: () => void;
    children: Snippet;
  }

  let { title, action, ready = true, wide, onsubmit, onclose, children }: Props = $props();
  const id = $props.id();

  function modal(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    return () => opener instanceof HTMLElement && opener.focus();
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (ready) onsubmit?.();
  }
</script>

<dialog class={{ wide }} aria-labelledby={id} {onclose} {@attach modal}>
  <form class="stack" onsubmit={submit}>
    <h2 {id}>{title}</h2>
    {@render children()}
    <div class="row buttons">
      <Button onclick={onclose}>{action ? "Cancel" : "Close"}</Button>
      {#if action}<Button kind="primary" submit disabled={!ready}>{action}</Button>{/if}
    </div>
  </form>
</dialog>

<style>
  dialog {
    width: 460px;
    max-height: 86vh;
    margin: 10vh auto auto;
    padding: 18px 20px;
    scroll-padding-bottom: 70px;
    border: 1px solid var(--line-strong);
    border-radius: 12px;
    background: var(--surface);
    box-shadow: var(--shadow-large);
    color: inherit;
  }

  .wide {
    width: 640px;
  }

  dialog::backdrop {
    background: var(--scrim, rgb(0 0 0 / 40%));
  }

  .buttons {
    position: sticky;
    bottom: -18px;
    justify-content: end;
    margin: -8px 0 -18px;
    padding: 12px 0 18px;
    background: var(--surface);
  }
</style>
