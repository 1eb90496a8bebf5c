<!-- The ways in which a study's answers go back into the audit. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { call } from "../../api/call";
  import type { Job, JudgesView, JudgeTask, StudyView } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import Section from "../../components/Section.svelte";
  import { toast } from "../../shell/notices.svelte";
  import type { Project } from "../../shell/project.svelte";
  import CalibrateDialog from "../judges/CalibrateDialog.svelte";
  import TrainDialog from "../judges/TrainDialog.svelte";
  import { TASKS, trainingOf } from "../judges/training.svelte";
  import AskModel from "./AskModel.svelte";

  const PLANNED = [
    ["comparisons", "Comparisons.", "The recourse check learns its cost models from them."],
    ["preferences", "Preferences.", "The dialogue check tests its measure of alignment against them."],
  ] as const;

  let { project, view, onasked }: { project: Project; view: StudyView; onasked: () => void } = $props();
  const training = untrack(() => trainingOf(project));
  const study = $derived(view.state);
  let dialog = $state.raw<{ judges: JudgesView; given: { task: JudgeTask; labels: string }; judge?: string } | null>(
    null,
  );
  const onclose = (): void => void (dialog = null);
  const judge = $derived(project.view.plan.faithfulness?.judge ?? "rules");

  const keep = (table: string): Promise<string> =>
    call("KeepLabels", { project: project.path, study: study.name, table });

  function teach(task: JudgeTask, judge?: string): Promise<void> {
    return toast.report(async () => {
      dialog = {
        judges: await call("Judges", { project: project.path }),
        given: { task, labels: await keep(task) },
        judge,
      };
    });
  }

  function onstart(title: string, begin: () => Promise<Job>): void {
    void training.start(project, title, begin);
    project.go({ screen: "judges" });
  }

  function plan(table: "comparisons" | "preferences"): Promise<void> {
    return toast.report(async () => {
      const { recourse, dialogue } = project.draft;
      if (table === "comparisons" && recourse) {
        const costs = recourse.costs.some((cost) => cost !== "l1") ? recourse.costs : ["l1", "additive"];
        Object.assign(recourse, { comparisons: await keep(table), judge: null, costs });
      } else if (table === "preferences" && dialogue) {
        dialogue.preferences = await keep(table);
      } else {
        return "The plan no longer has that check.";
      }
      project.go({ screen: "plan" });
      return `The plan now names the study’s ${table}. Run it to use them.`;
    });
  }
</script>

<Section title="Use the answers">
  <ul class="card">
    {#if !study.simulated}
      {#each TASKS.filter(([task]) => view.tables.includes(task)) as [task, name] (task)}
        <li class="row wrap padded">
          <p class="grow">
            <strong>{name} labels.</strong>
            <span class="muted">The majority’s answer to each item, to measure a judge or to teach one.</span>
          </p>
          <Button disabled={!study.counted} onclick={() => teach(task, judge)}>Calibrate the judge</Button>
          <Button disabled={!study.counted} onclick={() => teach(task)}>Train a judge</Button>
        </li>
      {/each}
      {#each PLANNED as [table, name, use] (table)}
        {#if view.tables.includes(table)}
          <li class="row wrap padded">
            <p class="grow"><strong>{name}</strong> <span class="muted">{use}</span></p>
            <Button disabled={!study.counted} onclick={() => plan(table)}>Put in the plan</Button>
          </li>
        {/if}
      {/each}
    {/if}
    <li class="padded stack"><AskModel {project} {view} {onasked} /></li>
  </ul>
</Section>

{#if dialog}
  {const chosen = $derived(dialog.judges.judges.find(({ name }) => name === dialog?.judge) ?? dialog.judges.judges[0])}
  {#if dialog.judge && chosen}
    <CalibrateDialog project={project.path} judge={chosen} given={dialog.given} {onstart} {onclose} />
  {:else}
    <TrainDialog view={dialog.judges} given={dialog.given} {onstart} {onclose} />
  {/if}
{/if}

<style>
  li + li {
    border-top: 1px solid var(--line);
  }
</style>
