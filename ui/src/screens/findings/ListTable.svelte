<!-- A table of words. A row's first cell leads to its cases. -->
<script lang="ts">
  import type { Block, CaseLink } from "../../api/types";
  import Badge from "../../components/Badge.svelte";
  import Sentence from "../../components/Sentence.svelte";

  let { block, label, link }: { block: Block & { kind: "list" }; label: string; link: (to: CaseLink) => string } =
    $props();
  const judged = $derived(block.rows.some((row) => row.badge));
  const isHash = (text: string): boolean => /^[0-9a-f]{64}$/.test(text);
</script>

<div class="card">
  <table aria-label={label}>
    <thead>
      <tr>
        {#each block.headers as header, at (at)}<th scope="col">{header}</th>{/each}
        {#if judged}<th scope="col">Verdict</th>{/if}
      </tr>
    </thead>
    <tbody>
      {#each block.rows as { cells, badge, link: to }, at (at)}
        <tr>
          <th scope="row">
            {#if to}<a href={link(to)}>{cells[0]}</a>{:else}{cells[0]}{/if}
          </th>
          {#each cells.slice(1) as cell, at (at)}
            <td class={["figures", { long: cell.length > 24 }]}>
              {#if isHash(cell)}<code class="muted">{cell}</code>{:else}<Sentence text={cell} />{/if}
            </td>
          {/each}
          {#if judged}
            <td>
              {#if badge}<Badge verdict={badge.verdict}>{badge.text}</Badge>{/if}
            </td>
          {/if}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  tbody :is(th, td) {
    vertical-align: top;
  }

  tbody th {
    font-weight: 500;
  }

  th:first-child {
    padding-left: 16px;
  }

  .long {
    min-width: 120px;
    overflow-wrap: anywhere;
  }

  a {
    border-radius: 2px;
    color: var(--accent-ink);
  }

  a:hover {
    text-decoration: underline;
  }
</style>
