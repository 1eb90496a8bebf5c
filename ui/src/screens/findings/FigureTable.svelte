<script lang="ts">
  import type { Block, CaseQuery } from "../../api/types";
  import Badge from "../../components/Badge.svelte";
  import Disclosure from "../../components/Disclosure.svelte";
  import { tip } from "../../components/tip.svelte";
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
  } from "../../format";

  interface Props {
    block: Block & { kind: "table" };
    label: string;
    link: (cases: CaseQuery) => string;
    /** The figures are differences between two subjects. */
    paired: boolean;
  }

  let { block, label, link, paired }: Props = $props();
  const judged = $derived(block.rows.some((row) => row.badge));
  /** How each column writes its numbers. */
  const shows = $derived(
    block.metrics.map(({ unit }, at) => {
      const column = block.rows.flatMap(({ figures }) => figures[at]?.summary ?? []);
      return paired
        ? differences(
            column.flatMap(({ estimate, low, high }) => [estimate, low, high]),
            unit,
          )
        : amount;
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

<div class="card">
  <div class="scroll">
    <table aria-label={label}>
      <thead>
        <tr>
          {#each block.headers as header, at (at)}<th scope="col">{header}</th>{/each}
          {#if judged}<th scope="col">Verdict</th>{/if}
          {#each block.metrics as metric, at (at)}
            <th scope="col" class="number" {@attach tip(meaning(metric))}>{metric.label}</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each block.rows as { labels, figures, badge }, at (at)}
          <tr>
            {#each labels as label, at (at)}<th scope="row">{label}</th>{/each}
            {#if judged}
              <td class="verdict">
                {#if badge}<Badge verdict={badge.verdict}>{badge.text}</Badge>{/if}
              </td>
            {/if}
            {#each block.metrics as metric, at (at)}
              {const figure = $derived(figures[at])}
              {#if figure}
                {const summary = $derived(figure.summary)}
                {const show = $derived(shows[at] ?? amount)}
                <td class="number figure">
                  <a href={link(figure.cases)} {@attach tip(account(summary, metric, show, paired))}>
                    <span class="estimate">
                      {summary.estimate === null ? lack(summary) : show(summary.estimate, metric.unit)}{paired &&
                      summary.estimate !== null &&
                      isPercent(metric.unit)
                        ? " points"
                        : ""}
                    </span>
                    <span class="detail">{interval(summary, metric.unit, show)}</span>
                    {#if summary.baseline !== null}
                      <span class="detail">baseline {amount(summary.baseline, metric.unit)}</span>
                    {/if}
                    {#if common === undefined}<span class="detail">
                        n = {count(summary.scored)}{summary.unscored
                          ? ` of ${count(summary.scored + summary.unscored)}`
                          : ""}
                      </span>{/if}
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
      </tbody>
    </table>
  </div>
  <div class="key small">
    {#if common !== undefined}<p class="muted common">n = {count(common)} for every figure, none unscored</p>{/if}
    <Disclosure title="What these figures mean">
      <p class="muted">
        Under each estimate is its {paired ? "widened" : "95%"} interval; n is the number of cases that could be scored. Where
        some are unscored, the last line says what the figure could be with them; verdicts take the worse end. A click leads
        to the cases.
      </p>
      <dl>
        {#each block.metrics as metric, at (at)}
          <dt>{metric.label}</dt>
          <dd class="muted">{meaning(metric)}{metric.baseline ? ` Baseline: ${metric.baseline}.` : ""}</dd>
        {/each}
      </dl>
    </Disclosure>
  </div>
</div>

<style>
  .card {
    overflow: hidden;
  }

  tbody :is(th, td) {
    vertical-align: top;
  }

  tbody th {
    font-weight: 500;
    white-space: nowrap;
  }

  th:first-child {
    padding-left: 16px;
  }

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

  a:hover {
    background: var(--accent-wash);
  }

  .estimate {
    font-weight: 600;
  }

  .detail {
    color: var(--muted);
    font-size: 11px;
    line-height: 15px;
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
    padding: 5px 12px;
    border-top: 1px solid var(--line);
  }

  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 4px 16px;
    padding-bottom: 8px;
  }

  dt {
    font-weight: 500;
  }
</style>
