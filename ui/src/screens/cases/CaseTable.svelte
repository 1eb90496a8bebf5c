<script lang="ts">
  import type { CasePage, CaseSort } from "../../api";
  import { tip } from "../../components";
  import { ArrowDown, ArrowUp } from "../../components/icons";
  import { capitalised, meaning, observed, percent } from "../../format";
  import { KINDS } from "../review/kinds";

  interface Props {
    list: CasePage;
    /** The heading of the cases' words. */
    words?: string;
    sort: CaseSort | null;
    onsort: (sort: CaseSort | null) => void;
    link: (id: string) => string;
  }

  let { list, words = "Explanation", sort, onsort, link }: Props = $props();
  const worded = $derived(list.rows.some((row) => row.text !== null));
  /** A rate that is averaged within a case is no yes or no, and its whole column is then in percent. */
  const averaged = $derived(
    list.columns.map(({ unit }, at) => unit === "rate" && list.rows.some(({ cells }) => (cells[at]?.value ?? 0) % 1)),
  );

  /** Rising, then falling, then the plan's order again. */
  const next = (by: string): CaseSort | null =>
    sort?.by !== by ? { by, descending: false } : sort.descending ? null : { by, descending: true };

  /** The column that a figure led to may lie beyond the window's edge. */
  function reveal(heading: HTMLElement): void {
    const body = heading.closest(".scroll");
    if (body)
      body.scrollLeft += Math.max(0, heading.getBoundingClientRect().right - body.getBoundingClientRect().right);
  }

  /** The whole row leads where its link does, unless the user is selecting its text. */
  function follow(event: MouseEvent & { currentTarget: HTMLElement }): void {
    if (event.target instanceof HTMLAnchorElement || getSelection()?.toString()) return;
    event.currentTarget.querySelector("a")?.click();
  }
</script>

{#snippet heading(by: string, label: string, hint?: string)}
  {const order = $derived(sort?.by === by ? (sort.descending ? "descending" : "ascending") : undefined)}
  {const Arrow = $derived(order === "descending" ? ArrowDown : ArrowUp)}
  <th scope="col" class={{ number: hint, long: hint && label.length > 18 }} aria-sort={order} {@attach order && reveal}>
    <button onclick={() => onsort(next(by))} {@attach tip(hint)}>
      {label}{#if order}<Arrow size={12} aria-hidden="true" />{/if}
    </button>
  </th>
{/snippet}

<table aria-label="Cases">
  <thead>
    <tr>
      {@render heading("case", list.case_label)}
      {@render heading("title", list.title_label)}
      {#if worded}<th scope="col">{words}</th>{/if}
      {#each list.columns as metric (metric.name)}
        {@render heading(metric.name, metric.label, meaning(metric))}
      {/each}
    </tr>
  </thead>
  <tbody class="nowrap">
    {#each list.rows as row, at (row.case)}
      <tr onclick={follow}>
        <th scope="row" class="figures muted">
          <a href={link(row.case)} tabindex={at ? -1 : 0} aria-label="{list.case_label} {row.case}">{row.case}</a>
          {#each row.marks as mark (mark)}
            {const { icon: Glyph, state } = $derived(KINDS[mark])}
            <span class="mark accent" role="img" aria-label={state} {@attach tip(state)}>
              <Glyph size={12} aria-hidden="true" />
            </span>
          {/each}
        </th>
        <td class="clip title medium" title={row.title}>{row.title}</td>
        {#if worded}<td class="clip text muted" title={row.text}>{row.text ?? "–"}</td>{/if}
        {#each list.columns as metric, at (metric.name)}
          {const { value, reason, not_applicable } = $derived(
            row.cells[at] ?? { value: null, reason: null, not_applicable: true },
          )}
          {#if value === null}
            <td
              class="number muted"
              {@attach tip(reason && `${not_applicable ? "Does not apply" : "Unscored"}: ${reason}`)}
            >
              {not_applicable || !reason ? "–" : "Unscored"}<span class="unseen">
                {capitalised(reason ?? "does not apply")}
              </span>
            </td>
          {:else}
            <td class="number">{averaged[at] ? percent(value) : observed(value, metric.unit)}</td>
          {/if}
        {/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  thead th {
    position: sticky;
    z-index: 1;
    top: 0;
    border-bottom: 1px solid var(--line);
    line-height: 16px;
  }

  th,
  td {
    padding-inline: 10px;
  }

  tbody :is(th, td) {
    position: relative;
    border-top: 0;
    border-bottom: 1px solid var(--line);
  }

  tr > :first-child {
    padding-left: 20px;
  }

  tr > :last-child {
    padding-right: 20px;
  }

  button {
    display: inline-flex;
    align-items: center;
    gap: 3px;
    border-radius: 3px;
  }

  th.number {
    min-width: 76px;
  }

  th.long {
    min-width: 112px;
  }

  button:hover,
  [aria-sort] {
    color: var(--ink);
  }

  tbody tr {
    cursor: pointer;
  }

  tbody tr:hover {
    background: var(--hover);
  }

  tbody tr:has(:focus-visible) {
    background: var(--accent-wash);
  }

  a {
    border-radius: 2px;
    scroll-margin: 10px;
  }

  .mark {
    margin-left: 3px;
    vertical-align: -1px;
  }

  .title,
  .text {
    min-width: 180px;
    max-width: 0;
  }

  .title {
    width: 21%;
  }

  .text {
    width: 36%;
  }
</style>
