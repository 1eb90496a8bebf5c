<!-- The ranking after the user's edits. Until the model answers, or if it can't, the stored one. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import type { Answer, FaithfulnessCase, ItemView, Pick, WhatIf } from "../../api";
  import { count, counted } from "../../format";
  import Panel from "./Panel.svelte";

  interface Props {
    view: FaithfulnessCase;
    target: ItemView;
    ranking: Answer<WhatIf>;
    edits: number;
    /** The edits leave nothing of the history. */
    emptied: boolean;
    /** Further ways to edit the history. */
    children: Snippet;
  }

  let { view, target, ranking, edits, emptied, children }: Props = $props();
  const stored: Pick[] = $derived(view.top.map((item, at) => ({ item, rank: at + 1, rank_before: at + 1 })));
  const rank = $derived(ranking.value?.target_rank ?? view.rank ?? 1);
  /** Below a list that is all that the model gives, no rank is known. */
  const listed = $derived(ranking.value?.listed ?? Infinity);
  const ties = $derived(edits ? (ranking.value?.ties ?? 0) : 0);
  /** An item that ties with the target has no rank of its own. */
  const isTied = (place: number): boolean => ties > 0 && place >= rank && place <= rank + ties;
</script>

<Panel title={ranking.error ? "Top picks, as audited" : "Top picks now"}>
  <ol aria-busy={ranking.loading}>
    {#each ranking.value?.picks ?? stored as { item, rank, rank_before } (item.id)}
      {const rise = $derived(rank_before === null ? null : rank_before - rank)}
      <li class={["row pick", { target: item.id === target.id }]} title="{item.title}{'\n'}{item.details}">
        <span class="rank muted number">{rank > listed ? "–" : isTied(rank) ? "=" : count(rank)}</span>
        <span class="grow clip">{item.title}</span>
        {#if rise === null}
          <span class="small muted">returns</span>
        {:else if Math.max(rank, rank + rise) > listed}
          <span class="small muted">{rank > listed ? "off the list" : "new"}</span>
        {:else if rise && !isTied(rank)}
          <span
            class={["move row gap-4 small medium figures", rise > 0 ? "passed" : "failed"]}
            role="img"
            aria-label="{rise > 0 ? 'up' : 'down'} {Math.abs(rise)}"
          >
            {count(Math.abs(rise))}
          </span>
        {/if}
      </li>
      {#if rank === view.top_k}<li class="cut row muted" aria-hidden="true">top {view.top_k}</li>{/if}
    {/each}
  </ol>
  <p class="small muted" role="status">
    {#if ranking.error}
      The model is not at hand, so edits can’t be ranked.
    {:else if !edits}
      Untick {view.noun} in the history to see what moves.
    {:else if ties && rank <= listed}
      {emptied ? "Nothing is left of the history. " : ""}{target.title} ties with {counted(ties, "other")}, so the model
      no longer prefers it to {ties === 1 ? "that" : "them"}.
    {:else if emptied && rank === 1}
      Nothing is left of the history, and the model puts {target.title} first for anyone without one.
    {:else if rank > listed}
      {target.title} has left the {count(listed)} that the model lists.
    {:else}
      {target.title} is {rank === 1 ? "still first" : `now at rank ${count(rank)}`}{rank > view.top_k
        ? `, out of the top ${view.top_k}`
        : ""}.
    {/if}
  </p>
  {@render children()}
</Panel>

<style>
  ol {
    padding: 0 8px;
  }

  .pick {
    height: 28px;
    border-radius: var(--radius);
    padding: 0 8px 0 4px;
  }

  .target {
    background: var(--accent-wash);
    font-weight: 600;
  }

  .rank {
    min-width: 18px;
  }

  .move {
    color: var(--tone);
  }

  .move::before {
    width: 8px;
    height: 6px;
    background: currentcolor;
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
    content: "";
  }

  .failed::before {
    rotate: 180deg;
  }

  .cut {
    padding: 0 8px 0 12px;
    font-size: 11px;
  }

  .cut::before {
    flex: 1;
    border-top: 1px dashed var(--line-strong);
    content: "";
  }

  p {
    padding: 8px 14px 12px 20px;
  }
</style>
