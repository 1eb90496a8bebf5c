<script lang="ts">
  import type { CaseFilter, Metric } from "../../api";
  import { X } from "../../components/icons";
  import { without } from "../../lists";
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

{#snippet chip(text: string, onclick: () => void)}
  <button class="chip on row gap-6 small medium" aria-label="Remove the filter {text}" {onclick}>
    {text}<X size={12} aria-hidden="true" />
  </button>
{/snippet}

{#if group}{@render chip(group, onungroup)}{/if}
{#each filters as filter, at (at)}{@render chip(describe(filter, metrics), () =>
    onchange(without(filters, filter)),
  )}{/each}
