<script lang="ts">
  import type { Headline } from "../../api/types";
  import { ArrowRight } from "../../components/icons";
  import { tip } from "../../components/tip.svelte";
  import { account, amount, interval, tally } from "../../format";

  let { headline, href }: { headline: Headline; href: string } = $props();
  const { metric, figure } = $derived(headline);
  const summary = $derived(figure.summary);
  const range = $derived(interval(summary, metric.unit));
</script>

<a class="card padded" {href} {@attach tip(account(summary, metric), 600)}>
  <h3 class="row"><span class="grow">{headline.title}</span><ArrowRight size={14} aria-hidden="true" /></h3>
  <p class="estimate">
    <strong>{amount(summary.estimate, metric.unit)}</strong>
    {#if range}<span class="muted small figures">95% interval {range}</span>{/if}
  </p>
  <p>{headline.sentence}</p>
  <p class="muted small foot">
    {tally(summary)}{summary.estimate === null && summary.reason ? `: ${summary.reason}` : ""}
    {#if summary.baseline !== null}
      <br />{metric.baseline ?? "Baseline"}:&nbsp;<b>{amount(summary.baseline, metric.unit)}</b>
    {/if}
  </p>
</a>

<style>
  a {
    display: grid;
    grid-row: span 4;
    grid-template-rows: subgrid;
    gap: 4px;
    box-shadow: var(--shadow-small);
    transition: border-color 0.1s;
  }

  a:hover {
    border-color: var(--chart-accent);
  }

  h3 {
    color: var(--muted);
    font-weight: 500;
  }

  a:not(:hover, :focus-visible) h3 :global(svg) {
    opacity: 0.4;
  }

  .estimate {
    display: grid;
    align-content: start;
    margin-bottom: 4px;
  }

  strong {
    font-size: 28px;
    letter-spacing: -0.03em;
    line-height: 1.25;
  }

  b {
    color: var(--ink);
    font-weight: 550;
  }

  .foot {
    margin-top: 6px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }
</style>
