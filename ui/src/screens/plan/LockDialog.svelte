<script lang="ts">
  import { untrack } from "svelte";

  import { call, query, Work } from "../../api";
  import { Dialog, Failure, Loaded, Notice, Probes, Sentence, TextField } from "../../components";
  import type { Project } from "../../shell/project.svelte";
  import { signer } from "../review/signer.svelte";

  interface Props {
    project: Project;
    reason: string | null;
    onclose: () => void;
  }

  let { project, reason = $bindable(), onclose }: Props = $props();
  /** The plan that was on the screen when the dialog opened, whatever is saved elsewhere meanwhile. */
  const shown = untrack(() => project.view);
  const work = new Work();
  const amending = shown.lock !== null;
  const prospect = query("Prospect", () => ({ project: project.path, plan: shown.plan }));
  const ready = $derived(
    !work.running &&
      work.error?.code !== "busy" &&
      !!prospect.value &&
      (!amending || (prospect.value.changes.length > 0 && !!reason?.trim())),
  );

  async function lock(): Promise<void> {
    const signed = { seen: prospect.value?.version ?? null, by: signer.name, reason };
    const locked = await work.follow(() => call("Lock", { project: project.path, plan_file: null, ...signed }));
    const refreshed = project.refresh();
    if (!locked) return refreshed;
    reason = null;
    onclose();
    await refreshed;
  }
</script>

<Dialog
  title={amending ? "Amend the plan" : "Lock the plan"}
  action={amending ? "Record the amendment" : "Lock it"}
  {ready}
  wide
  onsubmit={lock}
  {onclose}
>
  <Loaded answer={prospect} waiting="Reading and hashing the files…" lines={3}>
    {#snippet children({ changes, sample })}
      {#if !amending}
        <p class="muted">
          The plan and the contents of its files are recorded with today’s date. A lock can be amended, but not undone.
        </p>
      {:else if changes.length}
        <Notice>This will be recorded with today’s date: <Sentence text={changes.join("; ")} />.</Notice>
      {:else}
        <Notice>The plan and its files are as they were locked. Change them first, and then amend.</Notice>
      {/if}
      {#if project.view.checks.some(({ done }) => done > 0)}
        <Notice verdict="warning">The project already holds results, and the record will say so.</Notice>
      {/if}
      {#if amending}<TextField label="Reason" bind:value={reason} />{/if}
      <TextField label="Your name" placeholder="Optional" bind:value={signer.name} />
      {#if sample.length}
        <Probes label="Size of the sample" probes={sample} />
      {:else}
        <Notice verdict="warning">The plan has no thresholds, so its findings will get no verdicts.</Notice>
      {/if}
    {/snippet}
  </Loaded>
  {#if work.error}<Failure error={work.error} />{/if}
</Dialog>
