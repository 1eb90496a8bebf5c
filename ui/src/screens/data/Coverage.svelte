<!-- How much of the data the model covers. -->
<script lang="ts">
  import { query, type DataSummary, type Fact, type Plan } from "../../api";
  import { Loaded, Notice, Sentence } from "../../components";
  import { count, percent } from "../../format";
  import Facts from "./Facts.svelte";

  let { plan, ready }: { plan: Plan; ready: boolean } = $props();
  const summary = query("SummariseData", () => (ready ? { plan } : null), { delay: 300 });

  function facts({ coverage, cases, median_history }: DataSummary): Fact[] {
    const part = (covered: number, all: number): string => `${count(covered)} of ${count(all)}`;
    return [
      {
        label: "Likes covered",
        value: coverage.liked_rows ? percent(coverage.covered_rows / coverage.liked_rows) : "–",
      },
      { label: "Items known", value: part(coverage.covered_items, coverage.liked_items) },
      { label: "Users with a history", value: part(coverage.covered_users, coverage.users) },
      { label: "Median history", value: count(median_history) },
      { label: "To be audited", value: count(cases) },
    ];
  }
</script>

<section class="stack padded subtle line-above" aria-label="Coverage" aria-busy={summary.loading}>
  {#if !ready}
    <p class="muted">Once the ratings and the model are chosen, you will see how much of the data the model covers.</p>
  {/if}
  <Loaded answer={summary} waiting="Matching the model to the data…" lines={2}>
    {#snippet children(summary)}
      <Facts facts={facts(summary)} />
      <p class="muted small prose">{summary.model.replace(/\.?$/, ".")} <Sentence text={summary.notes.join(" ")} /></p>
      {#each summary.warnings as warning, at (at)}<Notice verdict="warning"><Sentence text={warning} /></Notice>{/each}
    {/snippet}
  </Loaded>
</section>

<style>
  section {
    margin: 2px -16px -14px;
    border-radius: 0 0 9px 9px;
  }
</style>
