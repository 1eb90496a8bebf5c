<script lang="ts">
  import type { Block, CaseQuery } from "../../api/types";
  import Badge from "../../components/Badge.svelte";
  import Disclosure from "../../components/Disclosure.svelte";
  import { tip } from "../../components/tip.svelte";
  import { account, amount, count, interval, meaning } from "../../format";

  interface Props {
    block: Block & { kind: "table" };
    label: string;
    link: (cases: CaseQuery) => string;
  }

  let { block, label, link }: Props = $props();
  const judged = $derived(block.rows.some((row) => row.badge));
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
              {@const figure = figures[at]}
              {#if figure}
                {@const summary = figure.summary}
                <td class="number figure">
                  <a href={link(figure.cases)} {@attach tip(account(summary, metric))}>
                    <span class="estimate">
                      {summary.estimate === null ? "Unscored" : amount(summary.estimate, metric.unit)}
                    </span>
                    <span class="detail">{interval(summary, metric.unit)}</span>
                    {#if summary.baseline !== null}
                      <span class="detail">baseline {amount(summary.baseline, metric.unit)}</span>
                    {/if}
                    <span class="detail">
                      n = {count(summary.scored)}{summary.unscored
                        ? ` of ${count(summary.scored + summary.unscored)}`
                        : ""}
                    </span>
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
    <Disclosure title="What these figures mean">
      <p class="muted">
        Under each estimate are its 95% interval and n, the number of cases that could be scored. A click leads to them.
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

  .key {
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
