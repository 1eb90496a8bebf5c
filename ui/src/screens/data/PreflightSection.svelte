<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Failure from "../../components/Failure.svelte";
  import { Stethoscope } from "../../components/icons";
  import Notice from "../../components/Notice.svelte";
  import Progress from "../../components/Progress.svelte";
  import Section from "../../components/Section.svelte";
  import VerdictIcon from "../../components/VerdictIcon.svelte";
  import { amount, interval, tally } from "../../format";
  import type { Project } from "../../shell/project.svelte";
  import Facts from "./Facts.svelte";

  let { project }: { project: Project } = $props();
  const { work, result } = $derived(project.preflight);
  const start = (): Promise<void> => project.preflight.start($state.snapshot(project.draft), project.path);
</script>

<Section title="Preflight" lead="Tries the model out: its shapes, its ids, and whether an edit of a history moves it.">
  {#snippet actions()}
    <Button icon={Stethoscope} disabled={work.running} onclick={start}>Run the preflight</Button>
  {/snippet}

  {#if work.running}
    <div class="card padded"><Progress {work} /></div>
  {:else if work.error}
    <Failure error={work.error} retry={start} />
  {:else if result}
    {#if !project.preflight.isFor(project.draft)}
      <Notice verdict="warning">The data or the model has changed since this preflight.</Notice>
    {/if}
    <div class="card">
      {#if result.recall}
        {@const recall = result.recall}
        <div class="padded">
          <Facts
            facts={[
              { label: "Held-out recall", value: amount(recall.estimate, "share") },
              { label: "95% interval", value: interval(recall, "share") ?? "–" },
              { label: "By chance", value: amount(recall.baseline, "share") },
              { label: "Users", value: tally(recall) },
            ]}
          />
          <p class="muted small recall">
            How often an item that was hidden from a user’s history comes back among the top picks.
          </p>
        </div>
      {/if}
      <ul>
        {#each result.probes as { name, verdict, detail, cure }, at (at)}
          <li>
            <VerdictIcon {verdict} />
            <strong>{name}</strong>
            <p><span class="muted">{detail}</span> {cure}</p>
          </li>
        {/each}
      </ul>
    </div>
    <h3>What can be asked of this model</h3>
    <ul class="card">
      {#each result.access as { name, allowed, detail }, at (at)}
        <li>
          <VerdictIcon verdict={allowed ? "passed" : "failed"} />
          <strong>{name}</strong>
          <p class="muted">{detail ?? (allowed ? "Possible." : "Not possible.")}</p>
        </li>
      {/each}
    </ul>
  {/if}
</Section>

<style>
  li {
    display: grid;
    grid-template-columns: auto 150px minmax(0, 1fr);
    gap: 10px;
    padding: 8px 16px;
    overflow-wrap: anywhere;
  }

  li + li,
  div + ul {
    border-top: 1px solid var(--line);
  }

  strong {
    font-weight: 500;
  }

  .recall {
    margin-top: 8px;
  }
</style>
