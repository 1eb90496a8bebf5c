<!-- What a screen shows when it has nothing to show: why, and the way on. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import { Inbox, type Icon } from "./icons";

  interface Props {
    icon?: Icon;
    title: string;
    text: string;
    children?: Snippet;
  }

  let { icon: Glyph = Inbox, title, text, children }: Props = $props();
</script>

<div class="empty">
  <span class="card"><Glyph size={20} strokeWidth={1.6} aria-hidden="true" /></span>
  <h2>{title}</h2>
  <p class="muted">{text}</p>
  {#if children}<div class="row">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: 4px;
    max-width: 420px;
    margin: 0 auto;
    padding: 14vh 16px 48px;
    text-align: center;
  }

  span {
    display: flex;
    margin-bottom: 10px;
    padding: 11px;
    background: var(--subtle);
    color: var(--muted);
  }

  .row {
    margin-top: 12px;
  }
</style>
