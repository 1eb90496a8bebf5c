<!-- A table's cell: a figure over its interval. -->
<script lang="ts">
  import type { Summary, Unit } from "../../api/types";
  import { tip } from "../../components/tip.svelte";
  import { amount, interval, tally } from "../../format";

  interface Props {
    summary: Summary;
    unit: Unit;
    show?: typeof amount;
    /** A further line under the interval. */
    detail?: string;
  }

  let { summary, unit, show = amount, detail }: Props = $props();
</script>

<td class="number" {@attach tip([tally(summary), summary.reason].filter(Boolean).join(": "))}>
  <strong>{summary.estimate === null ? "Unscored" : show(summary.estimate, unit)}</strong>
  <span class="muted">{interval(summary, unit, show)}</span>
  {#if detail}<span class="muted">{detail}</span>{/if}
</td>

<style>
  td {
    vertical-align: top;
    white-space: nowrap;
  }

  span {
    display: block;
    font-size: 11px;
    line-height: 15px;
  }
</style>
