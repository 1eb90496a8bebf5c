<!-- Says, under every screen, that the results are not the latest. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import { toast } from "./notices.svelte";
  import type { Project } from "./project.svelte";

  let { project }: { project: Project } = $props();
</script>

{#if project.view.is_earlier_run}
  <section aria-label="Earlier run">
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
    border-top: 1px solid var(--line);
  }
</style>
