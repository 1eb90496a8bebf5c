<!-- Says, under every screen, that the results are not the latest. -->
<script lang="ts">
  import { Button, Notice, toast } from "../components";
  import type { Project } from "./project.svelte";

  let { project }: { project: Project } = $props();
</script>

{#if project.view.is_earlier_run}
  <section class="line-above" aria-label="Earlier run">
    <Notice verdict="warning">
      Findings, cases, exports and the report are those of run {project.view.run}, an earlier one.
      {#snippet actions()}
        <Button onclick={() => toast.report(() => project.showRun(null))}>Show the latest</Button>
      {/snippet}
    </Notice>
  </section>
{/if}

<style>
  section {
    padding: 8px;
  }
</style>
