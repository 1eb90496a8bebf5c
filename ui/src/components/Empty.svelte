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

<div class="empty center centered">
  <span class="card row subtle muted"><Glyph size={20} strokeWidth={1.6} aria-hidden="true" /></span>
  <h2>{title}</h2>
  <p class="muted">{text}</p>
  {#if children}<div class="row spaced">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: 4px;
    max-width: 420px;
    padding: 14vh 16px 48px;
  }

  span {
    margin-bottom: 10px;
    padding: 11px;
  }
</style>
