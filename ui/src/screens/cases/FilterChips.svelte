<script lang="ts">
  import type { CaseFilter, Metric } from "../../api/types";
  import { X } from "../../components/icons";
  import { describe } from "./filters";

  interface Props {
    filters: CaseFilter[];
    metrics: Metric[];
    onchange: (filters: CaseFilter[]) => void;
    /** The slice that the figures are about, such as one kind of noise. */
    group: string | undefined;
    onungroup: () => void;
  }

  let { filters, metrics, onchange, group, onungroup }: Props = $props();
</script>

{#if group}
  <button class="row small" aria-label="Remove the filter {group}" onclick={onungroup}>
    {group}<X size={12} aria-hidden="true" />
  </button>
{/if}
{#each filters as filter, at (at)}
  {const text = $derived(describe(filter, metrics))}
  <button
    class="row small"
    aria-label="Remove the filter {text}"
    onclick={() => onchange(filters.filter((other) => other !== filter))}
  >
    {text}<X size={12} aria-hidden="true" />
  </button>
{/each}

<style>
  button {
    gap: 6px;
    height: 26px;
    padding: 0 8px 0 11px;
    border: 1px solid transparent;
    border-radius: 13px;
    background: var(--accent-wash);
    color: var(--accent-ink);
    font-weight: 500;
  }

  button:hover {
    border-color: var(--chart-accent);
  }
</style>
