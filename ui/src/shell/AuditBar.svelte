<!-- The audit's progress, notes and failures, under every screen of a project. -->
<script lang="ts">
  import { Button, Failure, Progress, Sentence, VerdictIcon } from "../components";
  import { Play } from "../components/icons";
  import { count, counted } from "../format";
  import type { Project } from "./project.svelte";
  import { router } from "./router.svelte";

  let { project }: { project: Project } = $props();
  const audit = $derived(project.audit);
  const notes = $derived(audit.job?.notes ?? []);
  const checks = $derived(project.resumable ? project.view.stopped : project.view.checks);
  const done = $derived(checks.reduce((sum, check) => sum + check.done, 0));
  const total = $derived(checks.reduce((sum, check) => sum + check.total, 0));
  const finished = $derived(audit.job?.end?.kind === "audited");
</script>

{#if audit.running || audit.error || finished || project.resumable}
  <section class="stack gap-4 bar subtle line-above" aria-label="Audit">
    {#if audit.running}
      <Progress work={audit} />
    {:else if audit.error && audit.error.code !== "cancelled"}
      <Failure error={audit.error} retry={() => project.run()} dismiss={() => audit.clear()} />
    {:else}
      <div class="row">
        <VerdictIcon verdict={finished ? "passed" : "neutral"} />
        <p class="grow" role="status">
          {#if finished}
            The audit is finished: {counted(done, "case")}.
          {:else if project.resumable && !done}
            The audit stopped before its first case.
          {:else if project.resumable}
            The audit stopped after {count(done)} of {counted(total, "case")}. Those are saved.
          {:else}
            The audit was stopped.
          {/if}
        </p>
        {#if !finished}
          <Button kind="primary" icon={Play} onclick={() => project.run()}>Resume</Button>
        {:else if router.route.screen !== "findings"}
          <Button href={project.link({ screen: "findings", check: "" })}>See the findings</Button>
        {/if}
        {#if finished || !project.resumable}<Button kind="quiet" onclick={() => audit.clear()}>Dismiss</Button>{/if}
      </div>
    {/if}
    {#if notes.length}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (The keyboard must be able to scroll it.) -->
      <ul class="muted small scroll" tabindex="0" aria-label="Notes">
        {#each notes as note, at (at)}<li><Sentence text={note} /></li>{/each}
      </ul>
    {/if}
  </section>
{/if}

<style>
  ul {
    max-height: 72px;
  }
</style>
