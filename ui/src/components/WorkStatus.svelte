<!-- Long work: its progress while it runs, its failure if it has failed, and otherwise the children. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import { Work } from "../api";
  import Failure from "./Failure.svelte";
  import Progress from "./Progress.svelte";

  let { work, retry, children }: { work: Work; retry?: () => unknown; children?: Snippet } = $props();
</script>

{#if work.running}
  <div class="card padded"><Progress {work} /></div>
{:else if work.error}
  <Failure error={work.error} {retry} dismiss={() => work.clear()} />
{:else}
  {@render children?.()}
{/if}
