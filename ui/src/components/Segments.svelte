<!-- One of a few choices, all in view. -->
<script lang="ts" generics="Value">
  import { pairs, type Choices } from "./choices";
  import type { Icon } from "./icons";
  import { tip } from "./tip.svelte";

  interface Props {
    label: string;
    value: Value;
    options: Choices<Value>;
    /** Shown in place of the names, in their order. */
    icons?: Icon[];
  }

  let { label, value = $bindable(), options, icons }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each pairs<Value>(options) as [option, text], at (text)}
    {const Glyph = $derived(icons?.[at])}
    <label class={["row muted medium nowrap", { chosen: option === value, icon: Glyph }]} {@attach tip(Glyph && text)}>
      <input type="radio" {name} aria-label={text} checked={option === value} onchange={() => (value = option)} />
      {#if Glyph}<Glyph size={14} aria-hidden="true" />{:else}{text}{/if}
    </label>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    width: fit-content;
    padding: 2px;
    border-radius: 8px;
    background: var(--hover);
  }

  label {
    position: relative;
    height: 26px;
    padding: 0 11px;
    border: 1px solid transparent;
    border-radius: var(--radius);
  }

  .icon {
    padding: 0 7px;
  }

  label:hover,
  .chosen {
    color: var(--ink);
  }

  .chosen {
    border-color: var(--line-strong);
    background: var(--raised);
    box-shadow: var(--shadow-small);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--chart-accent);
  }

  label input[type="radio"] {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    border-radius: 0;
    opacity: 0;
  }
</style>
