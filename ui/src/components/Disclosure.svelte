<script lang="ts">
  import type { Snippet } from "svelte";

  import { ChevronRight } from "./icons";

  interface Props {
    title: string;
    /** Stays in view after the title. */
    note?: string;
    open?: boolean;
    children: Snippet;
  }

  let { title, note, open = $bindable(false), children }: Props = $props();
</script>

<details bind:open>
  <summary class="row gap-4 muted medium">
    <ChevronRight size={14} aria-hidden="true" /><span>
      {title}
      {#if note}<span class="note">{note}</span>{/if}
    </span>
  </summary>
  {#if open}<div class="stack spaced">{@render children()}</div>{/if}
</details>

<style>
  summary {
    width: fit-content;
    align-items: start;
    min-height: 24px;
    padding: 2px 0;
    border-radius: 4px;
  }

  summary :global(svg) {
    flex: none;
    margin-top: calc(0.5lh - 7px);
  }

  .note {
    font-weight: 400;
  }

  summary::-webkit-details-marker {
    display: none;
  }

  summary:hover {
    color: var(--ink);
  }

  [open] > summary :global(svg) {
    rotate: 90deg;
  }
</style>
