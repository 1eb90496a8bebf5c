<!-- Whether the plan is locked, and the record of its amendments. -->
<script lang="ts">
  import { Button, Notice, Section, Sentence } from "../../components";
  import { Lock, PenLine } from "../../components/icons";
  import { moment, someOf } from "../../format";
  import type { Project } from "../../shell/project.svelte";
  import LockDialog from "./LockDialog.svelte";

  let { project }: { project: Project } = $props();
  let asking = $state(false);
  /** It outlives a dialog that had to be closed for a look at the plan. */
  let reason = $state<string | null>(null);
  const lock = $derived(project.view.lock);

  const ask = async (): Promise<void> => void (asking = await project.save());
</script>

<Section
  title={lock ? "Locked" : "Not locked"}
  lead={lock
    ? "Only this plan runs here, on these files. Any change must first be recorded as an amendment."
    : "Lock the plan before the audit, to show that its criteria were fixed beforehand."}
>
  {#snippet actions()}
    <Button icon={lock ? PenLine : Lock} disabled={project.audit.running} onclick={ask}>
      {lock ? "Amend…" : "Lock the plan…"}
    </Button>
  {/snippet}
  {#if lock}
    <ol class="card ruled entries" aria-label="Lock and amendments">
      {#each lock.entries as { number, date, by, reason, changes, after_results } (number)}
        {const facts = $derived([moment(date), by, after_results && "after results were known"])}
        <li>
          <p class="row wrap">
            <strong class="medium">{number ? `Amendment ${number}` : "Locked"}</strong>
            <span class="muted small">{facts.filter(Boolean).join(" · ")}</span>
          </p>
          {#if reason}<p>{reason}</p>{/if}
          {#if changes.length}<p class="muted small"><Sentence text={changes.join("; ")} /></p>{/if}
        </li>
      {/each}
    </ol>
    {#if lock.pending.length}
      <Notice verdict="warning">
        This plan can’t run until it is amended: <Sentence text={someOf(lock.pending, 4)} />.
      </Notice>
    {/if}
  {/if}
</Section>

{#if asking}<LockDialog {project} bind:reason onclose={() => (asking = false)} />{/if}
