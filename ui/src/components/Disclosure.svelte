<script lang="ts">
  import type { Snippet } from "svelte";

  import { ChevronRight } from "./icons";

  let { title, open = $bindable(false), children }: { title: string; open?: boolean; children: Snippet } = $props();
</script>

<details bind:open>
  <summary class="row"><ChevronRight size={14} aria-hidden="true" />{title}</summary>
  {#if open}<div class="stack">{@render children()}</div>{/if}
</details>

<style>
  summary {
    gap: 4px;
    width: fit-content;
    min-height: 24px;
    border-radius: 4px;
    color: var(--muted);
    font-weight: 500;
    cursor: pointer;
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

  div {
    margin-top: 10px;
  }
</style>
