<script lang="ts">
  import type { JudgeView, Summary } from "../../../api";
  import { Badge, Button, Disclosure, Notice, Sentence, Table, toast } from "../../../components";
  import { amount, count, counted } from "../../../format";
  import type { Project } from "../../../shell/project.svelte";
  import Disagreements from "./Disagreements.svelte";
  import Estimate from "./Estimate.svelte";
  import { TASKS } from "./training.svelte";

  interface Props {
    project: Project;
    judge: JudgeView;
    busy: boolean;
    oncalibrate: () => void;
  }

  let { project, judge, busy, oncalibrate }: Props = $props();
  const id = $props.id();
  const settings = $derived(project.draft.faithfulness);
  const rows = ({ estimate, scored }: Summary): string => count(Math.round((estimate ?? 0) * scored));

  const COLUMNS = [
    ["Accuracy", "How often it gave people’s answer, when it gave one. The baseline always gives their commonest."],
    ["Kappa", "Agreement beyond chance: 0 is none, and 1 is perfect."],
    ["Coverage", "How often it gave an answer and did not abstain."],
    ["Wrong yes", "It said yes where people said no."],
    ["Wrong no", "It said no where people said yes."],
  ] as const;

  function use(): void {
    if (!settings) return;
    settings.judge = judge.name;
    settings.other_judges = settings.other_judges.filter((name) => name !== judge.name);
    project.go({ screen: "plan" });
    toast.show(`Run the plan to have ${judge.label} grade the sentences.`);
  }
</script>

<article class="card cropped" aria-labelledby={id}>
  <div class="row padded">
    <div class="grow">
      <div class="row">
        <h3 {id} class="clip">{judge.label}</h3>
        {#if settings?.judge === judge.name}<Badge>The plan’s judge</Badge>{/if}
      </div>
      <p class="muted small prose">{judge.description}</p>
    </div>
    {#if !judge.fault}
      {#if settings && settings.judge !== judge.name}<Button kind="quiet" onclick={use}>Use in the plan</Button>{/if}
      <Button disabled={busy} onclick={oncalibrate}>Calibrate</Button>
    {/if}
  </div>
  {#if judge.fault}
    <div class="padded rest"><Notice verdict="failed"><Sentence text={judge.fault} /></Notice></div>
  {:else if !judge.calibrations.length}
    <div class="padded rest">
      <Notice verdict="warning">Nobody knows how well this judge agrees with people.</Notice>
    </div>
  {:else}
    <div class="scroll agreement">
      <Table
        label="{judge.label} against people"
        class="top inset even line-above"
        words={["Question"]}
        numbers={COLUMNS}
      >
        {#each TASKS as [task, name] (task)}
          {const found = $derived(judge.calibrations.find((calibration) => calibration.task === task))}
          <tr>
            <th scope="row">
              {name}
              {#if found}
                <p class="muted small clip">{counted(found.agreement.coverage.scored, "label")} in {found.labels}</p>
              {/if}
            </th>
            {#if found}
              {const { accuracy, kappa, coverage, false_positive, false_negative } = $derived(found.agreement)}
              <Estimate summary={accuracy} unit="rate" detail="baseline {amount(accuracy.baseline, 'rate')}" />
              <Estimate summary={kappa} unit="score" />
              <Estimate summary={coverage} unit="rate" />
              <td class="number">{rows(false_positive)}</td>
              <td class="number">{rows(false_negative)}</td>
            {:else}
              <td class="muted number" colspan={COLUMNS.length}>Nobody knows</td>
            {/if}
          </tr>
        {/each}
      </Table>
    </div>
    {#if judge.calibrations.some(({ disagreements }) => disagreements.length)}
      <div class="card-foot small">
        <Disclosure title="Where it differs from people">
          <Disagreements calibrations={judge.calibrations} />
        </Disclosure>
      </div>
    {/if}
  {/if}
</article>

<style>
  .rest {
    padding-top: 0;
  }

  .agreement :global(table) {
    min-width: 620px;
  }

  .agreement :global(th:first-child) {
    width: 32%;
  }
</style>
