<!-- A native list of choices. `inline` puts the label inside it, for toolbars. -->
<script lang="ts" generics="Value">
  import { pairs, type Choices } from "./choices";
  import Field, { type ControlAttributes } from "./Field.svelte";
  import { ChevronDown } from "./icons";

  interface Props {
    label: string;
    value: Value;
    options: Choices<Value>;
    hint?: string;
    inline?: boolean;
  }

  let { label, value = $bindable(), options, hint, inline }: Props = $props();
  const offered = $derived(pairs<Value>(options));
  const chosen = $derived(offered.find(([option]) => option === value)?.[1]);
</script>

{#snippet list(control: ControlAttributes | { "aria-label": string })}
  <select {...control} bind:value>
    {#each offered as [option, name], at (at)}<option value={option}>{name}</option>{/each}
  </select>
  <ChevronDown size={14} aria-hidden="true" />
{/snippet}

{#if inline}
  <div class="select inline row gap-6 nowrap raised">
    <span class="muted" aria-hidden="true">{label}</span>
    <span class="clip medium" aria-hidden="true">{chosen}</span>
    {@render list({ "aria-label": label })}
  </div>
{:else}
  <Field {label} {hint}>
    {#snippet children(control)}<div class="select">{@render list(control)}</div>{/snippet}
  </Field>
{/if}

<style>
  .select {
    position: relative;
  }

  .select :global(svg) {
    position: absolute;
    top: calc(50% - 7px);
    right: 8px;
    color: var(--muted);
    pointer-events: none;
  }

  .select select {
    padding-right: 26px;
    text-overflow: ellipsis;
    cursor: pointer;
  }

  .inline {
    flex: none;
    max-width: 260px;
    height: 30px;
    padding: 0 27px 0 10px;
  }

  .inline:hover {
    background: var(--pressed);
  }

  .inline:has(:focus-visible) {
    outline: 2px solid var(--chart-accent);
    outline-offset: -1px;
  }

  .inline select {
    position: absolute;
    inset: -1px;
    opacity: 0;
  }
</style>
