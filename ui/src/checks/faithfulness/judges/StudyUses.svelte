<!-- A study's labels, as the means to calibrate a judge or to train one. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { call, type Job, type JudgesView, type JudgeTask, type JudgeView, type StudyView } from "../../../api";
  import { Button, toast } from "../../../components";
  import type { Project } from "../../../shell/project.svelte";
  import CalibrateDialog from "./CalibrateDialog.svelte";
  import TrainDialog from "./TrainDialog.svelte";
  import { noLabels, TASKS, trainingOf, type Labels } from "./training.svelte";

  let { project, view }: { project: Project; view: StudyView } = $props();

  const training = untrack(() => trainingOf(project));
  let dialog = $state.raw<{ judges: JudgesView; given: Labels; judge?: JudgeView } | null>(null);
  const onclose = (): void => void (dialog = null);

  async function use(task: JudgeTask, calibrate: boolean): Promise<void> {
    const judges = await call("Judges", { project: project.path });
    const labels = await call("KeepLabels", { project: project.path, study: view.state.name, table: task });
    const planned = project.view.plan.faithfulness?.judge ?? "rules";
    const judge = judges.judges.find(({ name }) => name === planned) ?? judges.judges[0];
    dialog = { judges, given: { ...noLabels(), task, labels }, judge: calibrate ? judge : undefined };
  }

  function onstart(title: string, begin: () => Promise<Job>): void {
    void training.start(project, title, begin);
    project.go({ screen: "tool", name: "Judges" });
  }
</script>

{#each TASKS.filter(([task]) => view.tables.includes(task)) as [task, name] (task)}
  {const disabled = $derived(!view.state.counted)}
  <li class="row wrap padded">
    <p class="grow">
      <strong>{name} labels.</strong>
      <span class="muted">The majority’s answer to each item, to measure a judge or to teach one.</span>
    </p>
    <Button {disabled} onclick={() => toast.report(() => use(task, true))}>Calibrate the judge</Button>
    <Button {disabled} onclick={() => toast.report(() => use(task, false))}>Train a judge</Button>
    {#if dialog?.given.task === task && dialog.judge}
      <CalibrateDialog project={project.path} judge={dialog.judge} given={dialog.given} {onstart} {onclose} />
    {:else if dialog?.given.task === task}
      <TrainDialog view={dialog.judges} given={dialog.given} {onstart} {onclose} />
    {/if}
  </li>
{/each}
