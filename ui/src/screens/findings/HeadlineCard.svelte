<script lang="ts">
  import type { Headline } from "../../api";
  import { tip } from "../../components";
  import { ArrowRight } from "../../components/icons";
  import { account, amount, interval, tally } from "../../format";

  let { headline, href }: { headline: Headline; href?: string } = $props();
  const { metric, figure } = $derived(headline);
  const summary = $derived(figure.summary);
  const range = $derived(interval(summary, metric.unit));
</script>

<a class="card padded lifted gap-4" {href} {@attach tip(account(summary, metric), 600)}>
  <h3 class="row muted medium">
    <span class="grow">{headline.title}</span>{#if href}<ArrowRight size={14} aria-hidden="true" />{/if}
  </h3>
  <p class="stack gap-0">
    <strong>{amount(summary.estimate, metric.unit)}</strong>
    {#if range}<span class="muted small figures">95% interval {range}</span>{/if}
  </p>
  <p>{headline.sentence}</p>
  <p class="muted small spaced divided">
    {tally(summary)}{summary.estimate === null && summary.reason ? `: ${summary.reason}` : ""}
    {#if summary.baseline !== null}
      <br />{metric.baseline ?? "Baseline"}:&nbsp;<b class="ink medium">{amount(summary.baseline, metric.unit)}</b>
    {/if}
  </p>
</a>

<style>
  a {
    display: grid;
    grid-row: span 4;
    grid-template-rows: subgrid;
  }

  a:not(:hover, :focus-visible) h3 :global(svg) {
    opacity: 0.4;
  }

  strong {
    font-size: 28px;
    letter-spacing: -0.03em;
    line-height: 1.25;
  }
</style>
