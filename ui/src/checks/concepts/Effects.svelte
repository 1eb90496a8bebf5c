<!-- How the model's prediction moved, and how each method thought it would. -->
<script lang="ts">
  import type { ConceptCase, ConceptChange } from "../../api";
  import { Badge, tip } from "../../components";
  import { amount, difference, percent } from "../../format";

  interface Props {
    view: ConceptCase;
    change: ConceptChange;
    before: number[];
    truth: number[];
    /** The one that the list of cases was sorted by. */
    method?: string;
  }

  let { view, change, before, truth, method }: Props = $props();
  const estimates = $derived([...change.estimates].sort((a, b) => (a.error_distance ?? 9) - (b.error_distance ?? 9)));
  const reach = $derived(
    Math.max(0.05, ...[truth, ...estimates.map(({ effect }) => effect ?? [])].flat().map(Math.abs)),
  );
  const place = (value: number): number => 50 + (50 * value) / reach;
  const points = (value: number): string => difference(Math.round(value * 1000) / 1000, "share");
</script>

{#snippet bars(effect: number[], isTruth = false)}
  {#each effect as value, at (at)}
    <td>
      <div class="row">
        <span class="number nowrap size">{points(value)}</span>
        <span class="grow axis" aria-hidden="true">
          <span
            class={["effect", { isTruth }]}
            style:left="{place(Math.min(0, value))}%"
            style:width="{(50 * Math.abs(value)) / reach}%"
          ></span>
          <span class="tick" style:left="{place(truth[at] ?? 0)}%"></span>
        </span>
      </div>
    </td>
  {/each}
{/snippet}

<div class="card cropped">
  <table class="even" aria-label="True and estimated effects">
    <thead>
      <tr>
        <th scope="col" style:width="200px">Method</th>
        {#each view.setup.classes as name, at (at)}<th scope="col">{name}</th>{/each}
        <th scope="col" class="number" style:width="116px">Error distance</th>
      </tr>
    </thead>
    <tbody>
      <tr>
        <th scope="row">{view.setup.model} predicts</th>
        {#each before as chance, at (at)}
          <td class="figures">
            <span class="muted">{percent(chance)} →</span> <strong>{percent(chance + (truth[at] ?? 0))}</strong>
          </td>
        {/each}
        <td></td>
      </tr>
      <tr>
        <th scope="row"><strong>True effect</strong></th>
        {@render bars(truth, true)}
        <td></td>
      </tr>
      {#each estimates as row (row.method)}
        <tr class={{ subtle: row.method === method }}>
          <th scope="row">
            <span
              class={{ evidenced: row.evidence }}
              {@attach tip(row.evidence ? `From this text: ${row.evidence}` : undefined)}
            >
              {row.method}
            </span>
            {#if view.stand_ins.includes(row.method)}
              <Badge hint="A small network stands in for a fine-tuned transformer.">stand-in</Badge>
            {/if}
          </th>
          {#if row.effect}
            {@render bars(row.effect)}
          {:else}
            <td class="muted" colspan={truth.length}>No estimate, as {row.reason}.</td>
          {/if}
          <td class="number">{amount(row.error_distance, "score")}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  tbody :is(th, td) {
    padding-block: 5px;
  }

  tr > :not(:first-child) {
    border-left: 1px solid var(--line);
  }

  .evidenced {
    text-decoration: underline dotted var(--control);
    text-underline-offset: 3px;
  }

  .size {
    width: 5ch;
  }

  .axis {
    position: relative;
    height: 16px;
    background: linear-gradient(var(--line-strong), var(--line-strong)) center / 1px 100% no-repeat;
  }

  .effect {
    position: absolute;
    top: 4px;
    height: 8px;
    border-radius: 2px;
    background: var(--chart-accent);
  }

  .isTruth {
    background: var(--muted);
  }

  .tick {
    position: absolute;
    width: 2px;
    height: 100%;
    margin-left: -1px;
    background: var(--ink);
  }
</style>
