<!-- A table's cell: a figure over its interval. -->
<script lang="ts">
  import type { Summary, Unit } from "../../../api";
  import { tip } from "../../../components";
  import { amount, interval, tally } from "../../../format";

  interface Props {
    summary: Summary;
    unit: Unit;
    show?: typeof amount;
    /** A further line under the interval. */
    detail?: string;
  }

  let { summary, unit, show = amount, detail }: Props = $props();
</script>

<td class="number nowrap" {@attach tip([tally(summary), summary.reason].filter(Boolean).join(": "))}>
  <strong>{summary.estimate === null ? "Unscored" : show(summary.estimate, unit)}</strong>
  <span class="detail">{interval(summary, unit, show)}</span>
  {#if detail}<span class="detail">{detail}</span>{/if}
</td>
