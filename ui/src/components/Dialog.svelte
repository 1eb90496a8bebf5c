<!-- A modal form, open for as long as it is in the page. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Button from "./Button.svelte";
  import { modal } from "./modal";
  import { allFinished } from "./unfinished";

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

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (allFinished(event.currentTarget as HTMLElement) && ready) onsubmit?.();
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
  .wide {
    width: 640px;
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
