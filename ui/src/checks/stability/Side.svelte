<!-- One explanation, with the words marked that the other lacks, above the history that it was written from. -->
<script lang="ts">
  import type { EventMark, TrialSide } from "../../api";
  import { WordDiff } from "../../components";
  import { count, itemFacts } from "../../format";

  interface Props {
    title: string;
    side: TrialSide;
    /** Why there is no text. */
    reason: string | null;
    changed?: boolean;
  }

  let { title, side, reason, changed }: Props = $props();

  const marks: Record<EventMark, string> = $derived({
    added: "added",
    moved: "moved",
    replaced: changed ? "new" : "replaced",
    no_rating: "no rating",
    no_time: "no time",
    no_category: "no category",
  });
  const latestFirst = $derived([...side.history].reverse());
</script>

<section aria-label={title} class={{ changed, "line-left": changed }}>
  <div class="part text">
    <h3 class="caption">{title}</h3>
    {#if side.words.length}
      <blockquote><WordDiff words={side.words} {changed} /></blockquote>
    {:else}
      <p class="muted">No explanation: {reason ?? "none was written"}.</p>
    {/if}
  </div>
  <div class="row gap-6 key subtle muted small">
    <span class="grow clip figures">History of {count(side.history.length)}, latest first</span>
    {#if side.history.some(({ is_cause }) => is_cause)}<span class="dot"></span> Cause{/if}
  </div>
  <div class="frame">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (The keyboard must be able to scroll it.) -->
    <ol class="scroll" tabindex="0" aria-label="{title}: history">
      {#each latestFirst as row (row.event.item.id)}
        <li class={["event", { marked: row.mark }]} title={itemFacts(row.event)}>
          <span class={{ dot: row.is_cause }}>
            {#if row.is_cause}<span class="unseen">A cause:</span>{/if}
          </span>
          <span class="clip muted">
            <span class="ink">{row.event.item.title}</span> <span class="small">&nbsp;{row.event.item.details}</span>
          </span>
          {#if row.mark}<span class="small medium mark">{marks[row.mark]}</span>{/if}
        </li>
      {/each}
    </ol>
  </div>
</section>

<style>
  section {
    display: grid;
    grid-row: span 3;
    grid-template: subgrid / minmax(0, 1fr);
  }

  .text {
    min-height: 96px;
  }

  blockquote {
    max-height: 30vh;
    overflow: auto;
    font-size: 15px;
  }

  .key {
    padding: 6px 12px 6px 20px;
    border-block: 1px solid var(--line);
  }

  li {
    grid-template-columns: 7px minmax(0, 1fr) auto;
    content-visibility: auto;
  }

  .marked {
    background: var(--warn-wash);
  }

  .mark {
    color: var(--warn);
  }

  .changed .marked {
    background: var(--accent-wash);
  }

  .changed .mark {
    color: var(--accent-ink);
  }
</style>
