<script lang="ts">
  import type { Snippet } from "svelte";

  import { ChevronRight } from "./icons";

  let { title, open = $bindable(false), children }: { title: string; open?: boolean; children: Snippet } = $props();
</script>

<details bind:open>
  <summary class="row gap-4 muted medium"><ChevronRight size={14} aria-hidden="true" />{title}</summary>
  {#if open}<div class="stack spaced">{@render children()}</div>{/if}
</details>

<style>
  summary {
    width: fit-content;
    min-height: 24px;
    border-radius: 4px;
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
