<!-- One explanation, with the words marked that the other lacks, above the history that it was written from. -->
<script lang="ts">
  import type { EventMark, MarkedEvent, TrialSide } from "../../api/types";
  import { count, day } from "../../format";
  import Marked from "../Marked.svelte";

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

  function about({ event: { item, rating, time } }: MarkedEvent): string {
    const facts = [rating !== null && `Rated ${rating}`, time !== null && day(time)].filter(Boolean).join(", ");
    return [item.title, item.details, facts].filter(Boolean).join("\n");
  }
</script>

<section aria-label={title} class={{ changed }}>
  <div class="text">
    <h3 class="muted small">{title}</h3>
    {#if side.words.length}
      <blockquote><Marked words={side.words} {changed} /></blockquote>
    {:else}
      <p class="muted">No explanation: {reason ?? "none was written"}.</p>
    {/if}
  </div>
  <div class="row key muted small">
    <span class="grow clip figures">History of {count(side.history.length)}, latest first</span>
    {#if side.history.some(({ is_cause }) => is_cause)}<span class="dot"></span> Cause{/if}
  </div>
  <div class="frame">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (The keyboard must be able to scroll it.) -->
    <ol class="scroll" tabindex="0" aria-label="{title}: history">
      {#each latestFirst as row (row.event.item.id)}
        <li class={{ marked: row.mark }} title={about(row)}>
          <span class={{ dot: row.is_cause }}>
            {#if row.is_cause}<span class="unseen">A cause:</span>{/if}
          </span>
          <span class="clip muted">
            <span class="title">{row.event.item.title}</span> <span class="small">{row.event.item.details}</span>
          </span>
          {#if row.mark}<span class="small mark">{marks[row.mark]}</span>{/if}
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

  .changed {
    border-left: 1px solid var(--line);
  }

  .text {
    min-height: 96px;
    padding: 14px 20px;
    overflow-wrap: anywhere;
  }

  h3 {
    margin-bottom: 4px;
    font-weight: 400;
  }

  blockquote {
    max-height: 30vh;
    overflow: auto;
    font-size: 15px;
    white-space: pre-wrap;
  }

  .key {
    gap: 6px;
    padding: 6px 20px;
    border-block: 1px solid var(--line);
    background: var(--subtle);
  }

  .frame {
    position: relative;
    min-height: 280px;
  }

  ol {
    position: absolute;
    inset: 0;
    padding: 4px 0;
    outline-offset: -2px;
  }

  li {
    display: grid;
    grid-template-columns: 7px minmax(0, 1fr) auto;
    align-items: center;
    gap: 8px;
    height: 28px;
    padding: 0 20px;
    content-visibility: auto;
  }

  .marked {
    background: var(--warn-wash);
  }

  .mark {
    color: var(--warn);
    font-weight: 500;
  }

  .changed .marked {
    background: var(--accent-wash);
  }

  .changed .mark {
    color: var(--accent-ink);
  }

  .title {
    margin-right: 4px;
    color: var(--ink);
  }

  .dot {
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--chart-accent);
  }
</style>
