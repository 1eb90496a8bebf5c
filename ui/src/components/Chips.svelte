<!-- Any number of many short names, such as a table's columns. -->
<script lang="ts">
  import { toggled } from "../lists";

  let {
    label,
    hint,
    names,
    value = $bindable(),
  }: { label: string; hint?: string; names: string[]; value: string[] } = $props();
</script>

<fieldset>
  <legend>{label}</legend>
  {#if hint}<p class="muted small">{hint}</p>{/if}
  <div class="row wrap gap-4 spaced small">
    {#each new Set([...names, ...value]) as name (name)}
      {const on = $derived(value.includes(name))}
      <button type="button" class="chip" aria-pressed={on} onclick={() => (value = toggled(value, name, !on))}>
        {name}
      </button>
    {/each}
  </div>
</fieldset>
