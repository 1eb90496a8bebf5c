<!-- The summary: each system with its fault, the figures in a sentence, and one real example. -->
<script lang="ts">
  import type { ComponentProps } from "svelte";

  import { Button, Sentence, VerdictIcon } from "../../components";
  import ListTable from "../../screens/findings/ListTable.svelte";

  let { block, label, link }: ComponentProps<typeof ListTable> = $props();
</script>

{#if block.headers.includes("Finding")}
  <ul class="card ruled" aria-label={label}>
    {#each block.rows as { cells: [system, finding, example], badge, link: to } (system)}
      <li class="padded">
        <span class="row system medium"><VerdictIcon verdict={badge?.verdict ?? "neutral"} />{system}</span>
        <div class="stack gap-4 prose">
          <h3 class={["large", badge?.verdict]}>{badge?.text}</h3>
          <p><Sentence text={finding ?? ""} /></p>
          {#if example && to}
            <a class="muted small" href={link(to)}><span class="unseen">Example from {system}: </span>{example}</a>
          {/if}
        </div>
        {#if to}<Button href={link({ ...to, case: null })}>
            See cases<span class="unseen"> of {system}</span>
          </Button>{/if}
      </li>
    {/each}
  </ul>
{:else}
  <ListTable {block} {label} {link} />
{/if}

<style>
  li {
    display: grid;
    grid-template-columns: 170px minmax(0, 1fr) auto;
    align-items: start;
    gap: 16px;
  }

  .system {
    overflow-wrap: anywhere;
  }

  h3.failed {
    color: var(--tone);
  }

  a {
    margin-top: 2px;
    padding: 2px 0 2px 10px;
    border-left: 2px solid var(--line-strong);
  }

  a:hover {
    border-color: var(--chart-accent);
    color: var(--ink);
  }
</style>
