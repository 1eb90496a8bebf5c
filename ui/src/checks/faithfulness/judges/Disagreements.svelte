<script lang="ts">
  import type { Calibration } from "../../../api";
  import { Table, tip } from "../../../components";
  import { capitalised, count } from "../../../format";

  let { calibrations }: { calibrations: Calibration[] } = $props();
  const rows = $derived(calibrations.flatMap(({ disagreements }) => disagreements));
  const wrong = $derived(
    calibrations
      .filter(({ disagreements }) => disagreements.length)
      .reduce((sum, { agreement: { strict_accuracy: all } }) => sum + all.scored * (1 - (all.estimate ?? 0)), 0),
  );

  function said(yes: boolean, item: string | null): string {
    if (item === null) return yes ? "Reads well" : "Reads badly";
    return yes ? "Fits" : "Does not fit";
  }
</script>

<Table label="Where it differs from people" words={["Sentence", "Item", "People", "Judge"]}>
  {#each rows as { text, item, people, reason }, at (at)}
    <tr>
      <td class="prose">{text}</td>
      <td class="prose muted">{item ?? "–"}</td>
      <td class="nowrap">{said(people, item)}</td>
      <td class="nowrap" {@attach tip(reason ? capitalised(reason) : undefined)}>
        {#if reason}Abstains<span class="unseen">: {reason}</span>{:else}{said(!people, item)}{/if}
      </td>
    </tr>
  {/each}
</Table>
{#if Math.round(wrong) > rows.length}<p class="muted">These are {count(rows.length)} of {count(wrong)}.</p>{/if}
