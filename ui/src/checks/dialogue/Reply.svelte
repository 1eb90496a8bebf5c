<!-- One reply with its tag, which is also the control that corrects it. -->
<script lang="ts">
  import type { ReplyRow, Strategy, TurnRow } from "../../api";
  import { Badge, Select } from "../../components";
  import { capitalised } from "../../format";
  import Calls from "../../screens/narrators/Calls.svelte";

  interface Props {
    project: string;
    row: TurnRow | ReplyRow;
    who: string;
    strategies: Strategy[];
    readable: Record<string, string | undefined>;
    /** Its correction in these results, and in the plan as it stands. */
    used: string | null;
    planned: string | null;
    oncorrect?: (strategy: string | null) => void;
  }

  let { project, row, who, strategies, readable, used, planned, oncorrect }: Props = $props();

  const said = (name: string): string => readable[name] ?? name;
  /** What the annotator said is known only where nothing took its place. */
  const own = $derived(used === null ? row.strategy : null);
  const shown = $derived(planned ?? own);
  const options = $derived([
    ...(own === null ? [[null, used === null ? "None" : "The annotator’s"] as const] : []),
    ...strategies.map(({ name }) => [name, said(name)] as const),
  ]);
  const others = $derived(
    [...new Set(row.strategies)].filter((name) => name !== row.strategy && name !== "no_strategy"),
  );
  const remarks = $derived(
    [
      strategies.find(({ name }) => name === shown)?.description,
      row.text !== null && row.reason !== null && `No tag: ${row.reason}.`,
      others.length && `Also ${others.map(said).join(", ")}.`,
      "labels" in row &&
        row.labels.some((label, at) => label !== row.strategies[at]) &&
        `Labelled ${row.labels.map(said).join(", ")}.`,
    ].filter(Boolean),
  );
</script>

<div class="card stack gap-6" role="group" aria-label={who}>
  <div class="row wrap head">
    <h3 class="grow clip muted small medium">{who}</h3>
    {#if row.titles.length}<Badge hint={row.titles.join("; ")}>New title</Badge>{/if}
    {#if planned !== used}
      <Badge verdict="warning">Not run yet</Badge>
    {:else if row.corrected}
      <Badge>Corrected</Badge>
    {/if}
    {#if row.text !== null && strategies.length && oncorrect}
      <Select inline label="Tag" {options} bind:value={() => shown, (name) => oncorrect(name === own ? null : name)} />
    {:else if shown}
      <Badge>{said(shown)}</Badge>
    {/if}
  </div>
  {#if row.text === null}
    <p class="grow muted">Unscored. {capitalised(row.reason ?? "")}.</p>
  {:else}
    <p class="grow lines">{row.text}</p>
  {/if}
  {#if remarks.length}<p class="muted small">{remarks.join(" ")}</p>{/if}
  {#if "calls" in row && row.calls.length}
    <div><Calls {project} keys={row.calls} title="Assistant" /></div>
  {/if}
</div>

<style>
  .card {
    padding: 8px 8px 10px 12px;
  }

  .head {
    min-height: 30px;
  }
</style>
