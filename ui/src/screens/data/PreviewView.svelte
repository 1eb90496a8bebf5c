<script lang="ts">
  import type { Preview } from "../../api";
  import { Disclosure, Notice, Sentence } from "../../components";
  import { count, counted } from "../../format";
  import Facts from "./Facts.svelte";

  let { preview, label }: { preview: Preview; label: string } = $props();
  const { report, fields, rows, facts } = $derived(preview);

  /** The file's own name for a field, where that differs. */
  function source(field: string): string | undefined {
    const name = report.columns.find(({ role }) => role === field)?.name;
    return name?.toLowerCase() === field ? undefined : name;
  }
</script>

<div class="stack">
  <Facts {facts} />
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (The keyboard must be able to scroll it.) -->
  <div class="card scroll small rows" tabindex="0">
    <table aria-label="{label}: the first rows">
      <thead>
        <tr>
          {#each fields as field, at (at)}
            <th scope="col"><strong class="ink">{field}</strong> {source(field) ? `from ${source(field)}` : ""}</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each rows as row, at (at)}
          <tr>
            {#each row as cell, at (at)}<td class={["clip", { muted: cell === null }]}>{cell ?? "–"}</td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  <p class="muted small prose">{report.format}. <Sentence text={report.notes.join(" ")} /></p>

  {#if report.rejected}
    <Notice verdict="warning">
      {count(report.rejected)} of {counted(report.rows, "row")} could not be read. The rest are used.
    </Notice>
    <Disclosure
      title={report.rejected > report.rejections.length
        ? `The first ${count(report.rejections.length)} rejected rows`
        : "Rejected rows"}
      open={report.rejected <= 5}
    >
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (The keyboard must be able to scroll it.) -->
      <div class="card scroll small rows" tabindex="0">
        <table aria-label="{label}: rejected rows">
          <thead><tr><th scope="col">Line</th><th scope="col">Why</th><th scope="col">Text</th></tr></thead>
          <tbody>
            {#each report.rejections as { line, reason, text }, at (at)}
              <tr><td class="figures">{line}</td><td>{reason}</td><td class="clip"><code>{text}</code></td></tr>
            {/each}
          </tbody>
        </table>
      </div>
    </Disclosure>
  {/if}
</div>

<style>
  .rows {
    max-height: 150px;
    border-radius: var(--radius);
  }

  th,
  td {
    max-width: 300px;
    padding: 4px 10px;
  }

  th {
    position: sticky;
    top: 0;
    font-weight: 400;
    white-space: nowrap;
  }
</style>
