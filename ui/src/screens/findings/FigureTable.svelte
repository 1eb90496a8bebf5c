<script lang="ts">
  import type { Block, CaseQuery } from "../../api";
  import { Badge, Disclosure, Table, tip } from "../../components";
  import {
    account,
    amount,
    couldBe,
    count,
    differences,
    interval,
    isPercent,
    lack,
    meaning,
    percent,
    sampleSize,
  } from "../../format";

  interface Props {
    block: Block & { kind: "table" };
    label: string;
    link: (cases: CaseQuery) => string | undefined;
    /** The figures are differences between two subjects. */
    paired: boolean;
  }

  let { block, label, link, paired }: Props = $props();
  const judged = $derived(block.rows.some((row) => row.badge));
  const numbers = $derived(block.metrics.map((metric) => [metric.label, meaning(metric)] as const));
  /** How each column writes its numbers. */
  const shows = $derived(
    block.metrics.map(({ unit }, at) => {
      const column = block.rows.flatMap(({ figures }) => figures[at]?.summary ?? []);
      const values = column.flatMap(({ estimate, low, high }) => [estimate, low, high]);
      return paired ? differences(values, unit) : amount;
    }),
  );
  const summaries = $derived(block.rows.flatMap((row) => row.figures.flatMap((figure) => figure?.summary ?? [])));
  /** The number of cases, if every figure rests on all of them. It is then said once. */
  const common = $derived(
    summaries.every(({ scored, unscored, range }) => !unscored && !range && scored === summaries[0]?.scored)
      ? summaries[0]?.scored
      : undefined,
  );
</script>

<div class="card cropped">
  <div class="scroll">
    <Table {label} class="top inset" words={judged ? [...block.headers, "Verdict"] : block.headers} {numbers}>
      {#each block.rows as { labels, figures, badge }, at (at)}
        <tr>
          {#each labels as label, at (at)}<th scope="row" class="medium nowrap">{label}</th>{/each}
          {#if judged}
            <td>
              {#if badge}<Badge verdict={badge.verdict}>{badge.text}</Badge>{/if}
            </td>
          {/if}
          {#each block.metrics as metric, at (at)}
            {const figure = $derived(figures[at])}
            {#if figure}
              {const summary = $derived(figure.summary)}
              {const show = $derived(shows[at] ?? amount)}
              {const points = $derived(paired && isPercent(metric.unit) ? " points" : "")}
              <td class="number figure">
                <a href={link(figure.cases)} {@attach tip(account(summary, metric, show, paired))}>
                  <strong>
                    {summary.estimate === null ? lack(summary) : show(summary.estimate, metric.unit) + points}
                  </strong>
                  <span class="detail">{interval(summary, metric.unit, show)}</span>
                  {#if summary.baseline !== null}
                    <span class="detail">baseline {amount(summary.baseline, metric.unit)}</span>
                  {/if}
                  {#if common === undefined}<span class="detail">{sampleSize(summary)}</span>{/if}
                  {#if summary.range && summary.scored}
                    <span class="detail open">{percent(summary.range.unscored)} unscored</span>
                    <span class="detail">{couldBe(summary.range, metric.unit, show)}</span>
                  {/if}
                </a>
              </td>
            {:else}
              <td class="number muted">–<span class="unseen">Does not apply</span></td>
            {/if}
          {/each}
        </tr>
      {/each}
    </Table>
  </div>
  <div class="key card-foot small">
    {#if common !== undefined}<p class="muted common">n = {count(common)} for every figure, none unscored</p>{/if}
    <Disclosure title="What these figures mean">
      <p class="muted">
        Under each estimate is its {paired ? "widened" : "95%"} interval; n is the number of cases that could be scored. Where
        some are unscored, the last line says what the figure could be with them; verdicts take the worse end. A click leads
        to the cases.
      </p>
      <dl>
        {#each block.metrics as metric, at (at)}
          <dt class="medium">{metric.label}</dt>
          <dd class="muted">{meaning(metric)}{metric.baseline ? ` Baseline: ${metric.baseline}.` : ""}</dd>
        {/each}
      </dl>
    </Disclosure>
  </div>
</div>

<style>
  .figure {
    padding: 2px;
  }

  a {
    display: grid;
    padding: 5px 10px;
    border-radius: var(--radius);
    outline-offset: -2px;
    white-space: nowrap;
  }

  a[href]:hover {
    background: var(--accent-wash);
  }

  .open {
    margin-top: 3px;
    color: var(--ink);
  }

  .common {
    position: absolute;
    top: 8px;
    right: 12px;
  }

  .key {
    position: relative;
  }

  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 4px 16px;
    padding-bottom: 8px;
  }
</style>
