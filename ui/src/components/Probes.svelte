<!-- Things that were tried, each with its verdict, and its cure where it has one. -->
<script lang="ts">
  import type { Probe } from "../api/types";
  import Sentence from "./Sentence.svelte";
  import VerdictIcon from "./VerdictIcon.svelte";

  let { probes, label }: { probes: Probe[]; label: string } = $props();
</script>

<ul class="card" aria-label={label}>
  {#each probes as { name, verdict, detail, cure }, at (at)}
    <li>
      <VerdictIcon {verdict} />
      <div>
        <strong>{name}</strong>
        <p class="muted"><Sentence text={detail} /></p>
        {#if cure}<p><Sentence text={cure} /></p>{/if}
      </div>
    </li>
  {/each}
</ul>

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 10px;
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  strong {
    font-weight: 500;
  }
</style>
