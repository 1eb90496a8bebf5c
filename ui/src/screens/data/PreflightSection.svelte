<script lang="ts">
  import { tick } from "svelte";

  import type { Plan } from "../../api";
  import { Badge, Button, Notice, Section, Sentence, VerdictIcon, WorkStatus } from "../../components";
  import { Stethoscope } from "../../components/icons";
  import { amount, interval, tally } from "../../format";
  import Facts from "./Facts.svelte";
  import type { PreflightRun } from "./preflight.svelte";

  interface Props {
    preflight: PreflightRun;
    plan: Plan;
    /** Null before there is one. */
    project: string | null;
    /** Runs by itself whenever the inputs have changed. */
    eager?: boolean;
  }

  let { preflight, plan, project, eager }: Props = $props();
  const PAUSE_MS = 600;
  const { work, result } = $derived(preflight);
  let report = $state<HTMLElement>();

  const run = (): Promise<void> => preflight.start($state.snapshot(plan), project);

  $effect(() => {
    if (!eager || work.running || preflight.isFor(plan)) return;
    const timer = setTimeout(run, PAUSE_MS);
    return () => clearTimeout(timer);
  });

  async function start(): Promise<void> {
    await run();
    await tick();
    report?.scrollIntoView({ block: "nearest" });
  }
</script>

<Section
  title="Preflight"
  lead={plan.recommender
    ? "Tries the model out: its shapes, its ids, and whether an edit of a history moves it."
    : "Tries the plan’s files, classifier and servers, where it has them, before an audit."}
>
  {#snippet actions()}
    <Button icon={Stethoscope} disabled={work.running} onclick={start}>Run the preflight</Button>
  {/snippet}

  <WorkStatus {work} retry={start} />
  {#if result && !work.running}
    {#if !eager && !preflight.isFor(plan)}
      <Notice verdict="warning">The data or the model has changed since this preflight.</Notice>
    {/if}
    <div class="card" bind:this={report}>
      {#if result.recall}
        {const recall = $derived(result.recall)}
        <div class="padded stack gap-6">
          <Facts
            facts={[
              { label: "Held-out recall", value: amount(recall.estimate, "share") },
              { label: "95% interval", value: interval(recall, "share") ?? "–" },
              { label: "By chance", value: amount(recall.baseline, "share") },
              { label: "Users", value: tally(recall) },
            ]}
          />
          <p class="muted small">
            How often an item that was hidden from a user’s history comes back among the top picks.
          </p>
        </div>
      {/if}
      <ul class={["ruled entries", result.recall && "line-above"]}>
        {#each result.probes as { name, verdict, detail, hint }, at (at)}
          <li>
            <VerdictIcon {verdict} />
            <strong class="medium">{name}</strong>
            <p><span class="muted"><Sentence text={detail} /></span> <Sentence text={hint ?? ""} /></p>
          </li>
        {/each}
      </ul>
    </div>
    {#if result.access.length}
      <h3>What can be asked of this model</h3>
      {const plain = $derived(result.access.filter(({ allowed, detail }) => allowed && !detail))}
      <ul class="card ruled entries">
        {#if plain.length}
          <li>
            <VerdictIcon verdict="passed" />
            <strong class="medium">Possible</strong>
            <p class="row wrap">
              {#each plain as { name }, at (at)}<Badge>{name}</Badge>{/each}
            </p>
          </li>
        {/if}
        {#each result.access.filter((access) => !plain.includes(access)) as { name, allowed, detail }, at (at)}
          <li>
            <VerdictIcon verdict={allowed ? "passed" : "failed"} />
            <strong class="medium">{name}</strong>
            <p class="muted"><Sentence text={detail ?? "Not possible."} /></p>
          </li>
        {/each}
      </ul>
    {/if}
  {/if}
</Section>

<style>
  li {
    display: grid;
    align-items: start;
    grid-template-columns: auto 170px minmax(0, 1fr);
    gap: 10px;
  }
</style>
