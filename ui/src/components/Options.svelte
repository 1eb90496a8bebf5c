<!-- Some choices by their names: tick boxes where `value` is a list, and otherwise radio buttons. -->
<script lang="ts" generics="Value extends string | string[]">
  import { toggled } from "../lists";
  import Option from "./Option.svelte";

  interface Props {
    label: string;
    hint?: string;
    /** Without a label, a choice shows its name. */
    choices: { name: string; label?: string; description?: string }[];
    value: Value;
  }

  let { label, hint, choices, value = $bindable() }: Props = $props();

  const id = $props.id();
  const group = $derived(Array.isArray(value) ? undefined : id);
  const chosen: string[] = $derived([value as string | string[]].flat());

  function choose(name: string, on: boolean): void {
    value = (group ? name : toggled(chosen, name, on)) as Value;
  }
</script>

<fieldset>
  <legend>{label}</legend>
  {#if hint}<p class="muted small">{hint}</p>{/if}
  <div class="fields roomy spaced">
    {#each choices as { name, label = name, description } (name)}
      <Option {group} {label} {description} checked={chosen.includes(name)} onchange={(on) => choose(name, on)} />
    {/each}
  </div>
</fieldset>

<style>
  div {
    gap: 10px 24px;
  }
</style>
