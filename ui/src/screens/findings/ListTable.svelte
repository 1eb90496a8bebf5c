<!-- A table of words. A row's first cell leads to its cases. -->
<script lang="ts">
  import type { Block, CaseLink } from "../../api";
  import { Badge, Sentence, Table } from "../../components";

  let { block, label, link }: { block: Block & { kind: "list" }; label: string; link: (to: CaseLink) => string } =
    $props();
  const judged = $derived(block.rows.some((row) => row.badge));
  const isHash = (text: string): boolean => /^[0-9a-f]{64}$/.test(text);
</script>

<div class="card">
  <Table {label} class="top inset" words={judged ? [...block.headers, "Verdict"] : block.headers}>
    {#each block.rows as { cells, badge, link: to }, at (at)}
      <tr>
        <th scope="row" class="medium">
          {#if to}<a class="accent" href={link(to)}>{cells[0]}</a>{:else}{cells[0]}{/if}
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
  </Table>
</div>

<style>
  .long {
    min-width: 120px;
    overflow-wrap: anywhere;
  }

  a:hover {
    text-decoration: underline;
  }
</style>
