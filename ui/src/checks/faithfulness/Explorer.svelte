<!-- A case with its history open to edits. An edit asks the model again, and changes nothing stored. -->
<script lang="ts">
  import type { ComponentProps } from "svelte";

  import { query, type ItemView, type NarrativeView, type RemovalView } from "../../api";
  import { Failure, Plot, Skeleton } from "../../components";
  import { count } from "../../format";
  import History from "./History.svelte";
  import Panel from "./Panel.svelte";
  import Picks from "./Picks.svelte";
  import Recommendation from "./Recommendation.svelte";
  import Rewrite from "./Rewrite.svelte";
  import Sentences from "./Sentences.svelte";
  import Sets from "./Sets.svelte";
  import StrayClicks from "./StrayClicks.svelte";

  interface Props extends ComponentProps<typeof Recommendation> {
    /** Every narrator's, for the method that is shown. */
    narratives: NarrativeView[];
    /** Turns the view to another method. */
    look: (method: string) => void;
  }

  let { project, view, target, removal, narratives, narrative, grade, look }: Props = $props();
  /** In the order in which they were unticked. */
  let removed = $state.raw<string[]>([]);
  let added = $state.raw<ItemView[]>([]);
  let top: HTMLElement;

  const leaving = $derived(removed.length ? removed : removal.removed);
  const edit = $derived({ project, case: view.case, removed, added: added.map(({ id }) => id) });
  /** A log holds only what was said of the real history. */
  const canAsk = $derived(!view.narratives.some(({ method, narrator }) => !method && narrator === narrative?.narrator));
  const emptied = $derived(!added.length && view.history.every(({ item }) => removed.includes(item.id)));
  const effects = query("Effects", () => ({ project, case: view.case }));
  const ranking = query("WhatIf", () => edit);
  const path = query("RankPath", () => (leaving.length ? { project, case: view.case, removed: leaving } : null), {
    delay: 80,
  });

  function retry(): void {
    for (const answer of [effects, ranking, path]) answer.reload();
  }

  function tryOut(set: RemovalView): void {
    removed = set.removed;
    look(set.method);
    top.scrollIntoView();
  }
</script>

<div class="stack gap-0 stage" bind:this={top}>
  <Recommendation {project} {view} {target} {removal} {narrative} {grade} />

  <div class="panels line-below">
    <History
      {view}
      {effects}
      causes={removal.removed}
      fits={grade?.fits ?? null}
      target={target.title}
      editable={!ranking.error || removed.length > 0}
      bind:removed
    />
    <div class="live">
      <Picks {view} {target} {ranking} edits={removed.length + added.length} {emptied}>
        <StrayClicks {project} id={view.case} disabled={!!ranking.error} bind:added />
      </Picks>
      <Panel title="Rank as {view.noun} leave">
        <div class="stack chart">
          {#if ranking.error}
            <p class="muted">This chart, the effects and edits of the history need the model.</p>
            <Failure error={ranking.error} {retry} />
          {:else if path.error}
            <Failure error={path.error} {retry} />
          {:else if path.value}
            <Plot chart={path.value} />
            <p class="muted small">
              The rank of {target.title} as the {count(leaving.length)}
              {removed.length ? "that you unticked" : "marked"}
              {leaving.length === 1 ? "leaves" : "leave, one by one"}.
            </p>
          {:else if leaving.length}
            <Skeleton label="Asking the model…" />
          {:else}
            <p class="muted">Untick {view.noun} in the history to follow the rank of {target.title}.</p>
          {/if}
          {#if narrative && canAsk && !ranking.error && removed.length + added.length > 0}
            <Rewrite edit={{ ...edit, narrator: narrative.narrator }} />
          {/if}
        </div>
      </Panel>
    </div>
  </div>
</div>

{#if narratives.length > 1 || (narrative?.grades.length ?? 0) > 1}
  <Sentences
    {project}
    {view}
    {narratives}
    title="The writers, side by side"
    lead="Each put the set of {removal.method} into words."
  />
{/if}
<Sets {view} selected={removal.method} ontry={ranking.error ? undefined : tryOut} />

<style>
  .stage {
    flex: none;
    /* Short of the whole screen, so that the sets below are seen to be there. */
    min-height: min(100% - 72px, 700px);
  }

  .panels {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 9fr) minmax(0, 11fr);
  }

  .live {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 1.1fr);
  }

  .live > :global(*) {
    border-left: 1px solid var(--line);
  }

  .chart {
    gap: 8px;
    padding: 4px 12px 14px 20px;
  }

  @media (width < 1180px) {
    .panels {
      grid-template-columns: minmax(0, 4fr) minmax(0, 3fr);
    }

    .live {
      grid-template-columns: minmax(0, 1fr);
    }
  }

  @media (width < 860px) {
    .panels {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
