<!-- A chart drawn by the engine, with a tooltip on each mark and a link where there is one. -->
<script lang="ts">
  import type { Chart, Mark } from "../api";
  import { moveFocus } from "./keys";
  import { tip } from "./tip.svelte";

  let { chart, link }: { chart: Chart; link?: (mark: Mark) => string | undefined } = $props();
  let plot: HTMLElement;
  const marks = $derived(chart.marks.map((mark) => ({ ...mark, href: link?.(mark) })));
  const firstLink = $derived(marks.findIndex((mark) => mark.href));

  /** A chart is one stop for Tab, and the arrows move among its marks. */
  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    moveFocus(plot.querySelectorAll("a"), step);
  }
</script>

<div class="plot" style:max-width="{chart.width * 1.1}px" bind:this={plot}>
  <!-- eslint-disable-next-line svelte/no-at-html-tags -- The engine draws it, and escapes all text from the data. -->
  <div role="img" aria-label={chart.summary}>{@html chart.svg}</div>
  {#each marks as mark, at (at)}
    <svelte:element
      this={mark.href ? "a" : "span"}
      class="mark"
      {...mark.href && { href: mark.href, "aria-label": mark.tooltip, tabindex: at === firstLink ? 0 : -1, onkeydown }}
      style:left="{(100 * mark.x) / chart.width}%"
      style:top="{(100 * mark.y) / chart.height}%"
      style:width="{(100 * mark.width) / chart.width}%"
      style:height="{(100 * mark.height) / chart.height}%"
      {@attach tip(mark.tooltip, 0)}
    />
  {/each}
</div>

<style>
  .plot {
    position: relative;
  }

  .plot :global(svg) {
    display: block;
    width: 100%;
    height: auto;
  }

  .plot :global(text) {
    font-family: var(--sans);
  }

  .mark {
    position: absolute;
    border-radius: 4px;
  }

  .mark:hover {
    background: color-mix(in srgb, var(--chart-accent) 12%, transparent);
  }
</style>
