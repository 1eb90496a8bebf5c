<!-- A native list of choices. `inline` puts the label inside it, for toolbars. -->
<script lang="ts" generics="Value">
  import Field, { type ControlAttributes } from "./Field.svelte";
  import { ChevronDown } from "./icons";

  interface Props {
    label: string;
    value: Value;
    /** Each value with its name. */
    options: (readonly [Value, string])[];
    hint?: string;
    inline?: boolean;
  }

  let { label, value = $bindable(), options, hint, inline }: Props = $props();
  const chosen = $derived(options.find(([option]) => option === value)?.[1]);
</script>

{#snippet list(control: ControlAttributes | { "aria-label": string })}
  <select {...control} bind:value>
    {#each options as [option, name], at (at)}<option value={option}>{name}</option>{/each}
  </select>
  <ChevronDown size={14} aria-hidden="true" />
{/snippet}

{#if inline}
  <div class="select inline">
    <span class="muted" aria-hidden="true">{label}</span>
    <span class="clip" aria-hidden="true">{chosen}</span>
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
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    max-width: 260px;
    height: 30px;
    padding: 0 27px 0 10px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow-small);
    white-space: nowrap;
  }

  .inline:hover {
    background: var(--pressed);
  }

  .inline:has(:focus-visible) {
    outline: 2px solid var(--chart-accent);
    outline-offset: -1px;
  }

  .inline .clip {
    font-weight: 500;
  }

  .inline select {
    position: absolute;
    inset: -1px;
    opacity: 0;
  }
</style>
