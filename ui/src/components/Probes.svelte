<!-- Things that were tried, each with its verdict, and its hint where it has one. -->
<script lang="ts">
  import type { Probe } from "../api";
  import Sentence from "./Sentence.svelte";
  import VerdictIcon from "./VerdictIcon.svelte";

  let { probes, label }: { probes: Probe[]; label: string } = $props();
</script>

<ul class="card ruled entries" aria-label={label}>
  {#each probes as { name, verdict, detail, hint }, at (at)}
    <li class="row gap-10">
      <VerdictIcon {verdict} />
      <div class="grow">
        <strong class="medium">{name}</strong>
        <p class="muted"><Sentence text={detail} /></p>
        {#if hint}<p><Sentence text={hint} /></p>{/if}
      </div>
    </li>
  {/each}
</ul>

<style>
  li {
    align-items: start;
  }
</style>
