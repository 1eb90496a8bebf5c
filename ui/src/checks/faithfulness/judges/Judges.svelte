<!-- Who grades the narratives, how far people agree with them, and the training of judges and narrators. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { query, type Job, type JudgeView } from "../../../api";
  import { Button, Failure, Loaded, Progress, Screen, Section } from "../../../components";
  import { Plus } from "../../../components/icons";
  import type { Project } from "../../../shell/project.svelte";
  import CalibrateDialog from "./CalibrateDialog.svelte";
  import JudgeCard from "./JudgeCard.svelte";
  import TrainDialog from "./TrainDialog.svelte";
  import { trainingOf } from "./training.svelte";
  import TuneDialog from "./TuneDialog.svelte";
  import TuningCard from "./TuningCard.svelte";

  let { project }: { project: Project } = $props();
  const training = untrack(() => trainingOf(project));
  const { work } = training;
  const answer = query("Judges", () => ({ project: project.path }), {
    revision: () => `${project.revision} ${JSON.stringify(project.view.plan)}`,
  });
  let dialog = $state.raw<"train" | "tune" | JudgeView | null>(null);
  const onclose = (): void => void (dialog = null);

  function onstart(title: string, begin: () => Promise<Job>): void {
    dialog = null;
    void training.start(project, title, begin);
  }
</script>

{#snippet footer()}
  {#if work.running}
    <section class="padded stack gap-6 subtle line-above" aria-label={training.title}>
      <strong>{training.title}</strong>
      <Progress {work} />
      {#if work.job?.notes.length}<p class="muted small">{work.job.notes.at(-1)}</p>{/if}
    </section>
  {:else if work.error}
    <div class="padded subtle line-above"><Failure error={work.error} dismiss={() => work.clear()} /></div>
  {:else if work.job?.end?.kind === "calibrated" && work.job.notes.length}
    <div class="padded row subtle line-above">
      <p class="grow muted">{work.job.notes.join(" ")}</p>
      <Button kind="quiet" onclick={() => work.clear()}>Dismiss</Button>
    </div>
  {/if}
{/snippet}

<Screen title="Judges" {footer}>
  <Loaded {answer} waiting="Reading the judges">
    {#snippet children(view)}
      <Section
        title="Agreement with people"
        lead="A finding is only as sound as its judge. Calibrate one on sentences that people have labelled."
      >
        {#snippet actions()}
          <Button icon={Plus} disabled={work.running} onclick={() => (dialog = "train")}>Train a judge</Button>
        {/snippet}
        {#each view.judges as judge (judge.name)}
          <JudgeCard {project} {judge} busy={work.running} oncalibrate={() => (dialog = judge)} />
        {/each}
      </Section>

      <Section
        title="Tuned writers"
        lead="A language model learns what one judge rewards, and another judge says whether that helped."
      >
        {#snippet actions()}
          <Button icon={Plus} disabled={work.running || !view.tunable.length} onclick={() => (dialog = "tune")}>
            Tune a writer
          </Button>
        {/snippet}
        {#each view.tunings as { folder, tuning } (folder)}
          <TuningCard {project} {folder} {tuning} />
        {:else}
          <p class="card padded muted">
            {view.tunable.length
              ? "No writer has been tuned in this project."
              : "There is nothing to tune yet. Add a language model to the plan’s writers, and run the plan."}
          </p>
        {/each}
      </Section>

      {#if dialog === "train"}
        <TrainDialog {view} {onstart} {onclose} />
      {:else if dialog === "tune"}
        <TuneDialog {project} {view} {onstart} {onclose} />
      {:else if dialog}
        <CalibrateDialog project={project.path} judge={dialog} {onstart} {onclose} />
      {/if}
    {/snippet}
  </Loaded>
</Screen>
