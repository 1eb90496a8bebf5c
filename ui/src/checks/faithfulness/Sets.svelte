<!-- The methods' sets for one viewer, side by side. -->
<script lang="ts">
  import type { FaithfulnessCase, RemovalView } from "../../api";
  import { Badge, Button, Section } from "../../components";
  import { count, percent } from "../../format";
  import { sharedCauses, standing } from "./removal";

  interface Props {
    view: FaithfulnessCase;
    selected: string;
    ontry?: (set: RemovalView) => void;
  }

  let { view, selected, ontry }: Props = $props();

  const AT_FIRST = 12;
  let whole = $state(false);
  const titles = $derived(new Map(view.history.map(({ item }) => [item.id, item.title])));
  const causes = $derived(sharedCauses(view.removals));
  const facts: [string, (set: RemovalView) => string][] = [
    ["Size", ({ removed }) => (removed.length ? count(removed.length) : "–")],
    ["Share of the history", ({ removed }) => (removed.length ? percent(removed.length / view.history.length) : "–")],
    ["Rank without the set", ({ rank_after }) => (rank_after === null ? "–" : count(rank_after))],
    ["Model queries", ({ queries }) => count(queries)],
  ];
</script>

<div class="part">
  <Section
    title="The methods’ sets, side by side"
    lead="A circled number is an item’s place in that method’s set, most important first. Sets are under the {view.rule} rule."
  >
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (The keyboard must be able to scroll it.) -->
    <div class="card scroll" tabindex="0">
      <table class="even" style:min-width="{220 + 108 * view.removals.length}px">
        <thead>
          <tr>
            <th scope="col">Method</th>
            {#each view.removals as { method } (method)}
              <th scope="col" aria-current={method === selected}>{method}</th>
            {/each}
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row" class="muted">Result</th>
            {#each view.removals as set (set.method)}
              {const { verdict, label, sentence } = $derived(standing(set))}
              <td>
                <Badge {verdict} hint={sentence}>{set.status === "found" && !set.optimal ? "Found" : label}</Badge>
              </td>
            {/each}
          </tr>
          {#each facts as [name, fact] (name)}
            <tr>
              <th scope="row" class="muted">{name}</th>
              {#each view.removals as set (set.method)}<td>{fact(set)}</td>{/each}
            </tr>
          {/each}
          {#each whole ? causes : causes.slice(0, AT_FIRST) as id, at (id)}
            <tr class={{ first: at === 0 }}>
              <th scope="row" class="clip" title={titles.get(id)}>{titles.get(id) ?? id}</th>
              {#each view.removals as { method, removed } (method)}
                <td>
                  {#if removed.includes(id)}
                    <span class={["place", { selected: method === selected }]}>{removed.indexOf(id) + 1}</span>
                  {/if}
                </td>
              {/each}
            </tr>
          {/each}
          {#if causes.length}
            <tr>
              <td>
                {#if causes.length > AT_FIRST}
                  <Button onclick={() => (whole = !whole)}>
                    {whole ? "Show fewer" : `Show all ${count(causes.length)}`}
                  </Button>
                {/if}
              </td>
              {#each view.removals as set (set.method)}
                <td>
                  <Button disabled={!ontry || !set.removed.length} onclick={() => ontry?.(set)}>
                    Try<span class="unseen"> the set of {set.method}</span>
                  </Button>
                </td>
              {/each}
            </tr>
          {/if}
        </tbody>
      </table>
    </div>
  </Section>
</div>

<style>
  .first > * {
    border-top-color: var(--control);
  }

  th,
  td {
    padding: 5px 6px;
    font-variant-numeric: tabular-nums;
    text-align: center;
  }

  tr > :first-child {
    width: 26%;
    padding-left: 14px;
    font-variant-numeric: normal;
    text-align: left;
  }

  [aria-current="true"] {
    box-shadow: inset 0 -2px var(--chart-accent);
    color: var(--ink);
    font-weight: 600;
  }

  .place {
    display: inline-block;
    min-width: 19px;
    padding: 0 4px;
    border-radius: 10px;
    background: var(--pressed);
    font-size: 11px;
    font-weight: 600;
    line-height: 19px;
  }

  .selected {
    background: var(--accent);
    color: var(--on-accent);
  }
</style>
