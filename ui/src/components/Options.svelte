<!-- A named group of `Option`s. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  let { label, hint, children }: { label: string; hint?: string; children: Snippet } = $props();
</script>

<fieldset>
  <legend>{label}</legend>
  {#if hint}<p class="muted small">{hint}</p>{/if}
  <div>{@render children()}</div>
</fieldset>

<style>
  legend {
    font-weight: 500;
  }

  div {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
    gap: 10px 24px;
    margin-top: 8px;
  }
</style>
