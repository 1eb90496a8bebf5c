<script lang="ts">
  import type { Summary, Tuning } from "../../../api";
  import { Badge, Button, Disclosure, Table, toast } from "../../../components";
  import { amount, count, counted, difference, sampleSize } from "../../../format";
  import { join, split } from "../../../paths";
  import { address } from "../../../routes";
  import { freeName } from "../../../screens/narrators/names";
  import type { Project } from "../../../shell/project.svelte";
  import Estimate from "./Estimate.svelte";

  let { project, folder, tuning }: { project: Project; folder: string; tuning: Tuning } = $props();
  const id = $props.id();
  const { llm, faithfulness } = $derived(project.draft);
  const planned = $derived(Object.values(llm).some((settings) => settings?.model === tuning.model));
  const users = (part: string): number => tuning.users[part]?.length ?? 0;
  const n = (summary: Summary): string => (summary.unscored ? sampleSize(summary) : "");

  function use(): void {
    const untuned = llm[tuning.narrator];
    if (!untuned || !tuning.model) return;
    const name = freeName(`${tuning.narrator}-tuned`, llm);
    llm[name] = { ...$state.snapshot(untuned), model: tuning.model };
    faithfulness?.narrators.push(name);
    project.go({ screen: "plan" });
    toast.show(`${name} is now among the plan’s writers. It has learned from some of this project’s users.`);
  }
</script>

<article class="card cropped" aria-labelledby={id}>
  <div class="row padded">
    <div class="grow">
      <div class="row">
        <h3 {id} class="clip">{split(folder).name}</h3>
        {#if planned}<Badge>In the plan</Badge>{/if}
      </div>
      <p class="muted small prose">
        <code>{tuning.model ?? tuning.base}</code>, tuned on {counted(tuning.pairs, "pair")} rewarded by {tuning.reward_judge}.
        Graded by {tuning.judge} on {counted(users("test"), "test user")}.
      </p>
    </div>
    {#if tuning.model && !planned && llm[tuning.narrator]}<Button kind="quiet" onclick={use}>
        Add to the plan
      </Button>{/if}
    <Button href={address({ screen: "findings", check: "", project: join(folder, "audit") })}>Open its audit</Button>
  </div>
  <div class="scroll">
    <Table
      label="Before and after tuning"
      class="top inset line-above"
      words={["Method", "Measure", "Verdict"]}
      numbers={["Untuned", "Tuned", "Change"]}
    >
      {#each tuning.table as { method, label, untuned, tuned, change }, at (at)}
        <tr>
          <th scope="row"><span class={{ unseen: tuning.table[at - 1]?.method === method }}>{method}</span></th>
          <th scope="row">{label}</th>
          <td>
            {#if change.low === null || change.high === null}
              <Badge>Too few to tell</Badge>
            {:else if change.low > 0}
              <Badge verdict="passed">Better</Badge>
            {:else if change.high < 0}
              <Badge verdict="warning">Worse</Badge>
            {:else}
              <Badge>No clear change</Badge>
            {/if}
          </td>
          <Estimate summary={untuned} unit="score" detail={n(untuned)} />
          <Estimate summary={tuned} unit="score" detail={n(tuned)} />
          <Estimate summary={change} unit="score" show={difference} detail={n(change)} />
        </tr>
      {/each}
    </Table>
  </div>
  <p class="padded muted small line-above">
    {tuning.notes.join(" ")} PEFT and vLLM can load the adapter from
    <code class="path">{join(folder, "adapter")}</code>.
  </p>
  <div class="card-foot small">
    <Disclosure
      title="{counted(tuning.trials.length, 'trial')}, graded on {count(users('validation'))} validation users"
    >
      <Table label="Trials" words={["Trial"]} numbers={["Rate", "β", "Loss", "Reward"]}>
        <tr>
          <th scope="row" colspan="4">Untuned</th>
          <td class="number">{amount(tuning.untuned_reward, "score")}</td>
        </tr>
        {#each tuning.trials as { rate, beta, loss, reward }, at (at)}
          <tr>
            <th scope="row">{at + 1}{at === tuning.picked ? ", picked" : ""}</th>
            <td class="number">{rate.toExponential(1)}</td>
            <td class="number">{beta.toFixed(3)}</td>
            <td class="number">{loss.toFixed(3)}</td>
            <td class="number">{amount(reward, "score")}</td>
          </tr>
        {/each}
      </Table>
    </Disclosure>
  </div>
</article>

<style>
  .path {
    overflow-wrap: anywhere;
  }
</style>
