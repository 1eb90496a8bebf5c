<script lang="ts">
  import { Attempt, call, type CheckMetrics, type Plan, type Prospect, type Threshold } from "../../api";
  import { checkNamed } from "../../checks/planned";
  import { Button, Failure, Probes, RemoveButton, Section, Skeleton } from "../../components";
  import { Plus } from "../../components/icons";
  import ThresholdDialog from "./ThresholdDialog.svelte";
  import { phrase, writeConditions } from "./thresholds";

  let { plan = $bindable(), project, checks }: { plan: Plan; project: string; checks: CheckMetrics[] } = $props();
  /** The place of the threshold being edited. One past the last is a new one. */
  let editing = $state<number | null>(null);
  const sample = new Attempt<Prospect>();
  const planned = $derived(checks.filter(({ check }) => plan[check as keyof Plan]));

  // Advice on an earlier plan would mislead.
  $effect(() => {
    JSON.stringify(plan);
    sample.clear();
  });

  function scope({ check, subject, where, by_group }: Threshold): string {
    const title = checks.find((known) => known.check === check)?.title;
    const groups =
      (plan.groups ?? checkNamed(check)?.subject?.groups.implied?.(plan)) &&
      (by_group ? "in each group too" : "whole sample only");
    return [title, subject ?? "every subject", writeConditions(where), groups].filter(Boolean).join(" · ");
  }
</script>

<Section title="Thresholds" lead="What counts as good enough. Each gets a verdict: met, not met or inconclusive.">
  {#snippet actions()}
    <Button icon={Plus} disabled={!planned.length} onclick={() => (editing = plan.thresholds.length)}>
      Add a threshold…
    </Button>
  {/snippet}
  {#if plan.thresholds.length}
    <ol class="card ruled entries" aria-label="Thresholds">
      {#each plan.thresholds as threshold, at (at)}
        {const metric = $derived(
          checks.find(({ check }) => check === threshold.check)?.metrics.find(({ name }) => name === threshold.metric),
        )}
        <li class="row">
          <div class="grow">
            <strong class="medium">{at + 1}. {metric ? phrase(threshold, metric) : threshold.metric}</strong>
            <p class="muted small">{scope(threshold)}</p>
          </div>
          <Button kind="quiet" disabled={!planned.length} onclick={() => (editing = at)}>
            Edit<span class="unseen"> threshold {at + 1}</span>
          </Button>
          <RemoveButton label="Remove threshold {at + 1}" onclick={() => plan.thresholds.splice(at, 1)} />
        </li>
      {/each}
    </ol>
    {#if sample.value}
      <Probes label="Size of the sample" probes={sample.value.sample} />
    {:else if sample.busy}
      <Skeleton label="Reading the data…" lines={2} />
    {:else}
      {#if sample.error}<Failure error={sample.error} />{/if}
      <div>
        <Button onclick={() => sample.run(() => call("Prospect", { project, plan: $state.snapshot(plan) }))}>
          Is the sample large enough?
        </Button>
      </div>
    {/if}
  {/if}
</Section>

{#if editing !== null}
  <ThresholdDialog
    checks={planned}
    threshold={plan.thresholds[editing] ?? null}
    onsave={(threshold) => (plan.thresholds[editing ?? 0] = threshold)}
    onclose={() => (editing = null)}
  />
{/if}
