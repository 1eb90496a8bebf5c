<!-- One [narrator.NAME] table: an endpoint, or a log. -->
<script lang="ts">
  import { query, type NarratorPlan } from "../../api";
  import { Button, Notice, Option, TextField } from "../../components";
  import type { Project } from "../../shell/project.svelte";
  import FileCard from "../data/FileCard.svelte";
  import { forget, withOwn } from "./narrators";
  import { setAside, takeUp } from "./without-model";

  let { project, name }: { project: Project; name: string } = $props();
  const plan = $derived(project.draft);
  const narrator = $derived(plan.narrator[name] as NarratorPlan);
  const choices = query("PlanChoices", () => ({}));

  function doWithoutModel(without: boolean): void {
    const offered = choices.value && withOwn(choices.value, plan).narrators;
    if (without) setAside(project.path, plan);
    else takeUp(project.path, plan, (name) => offered?.some((choice) => choice.name === name) ?? true);
  }
</script>

<section class="stack" aria-label={name}>
  <div class="row">
    <h3 class="grow clip large">{name}</h3>
    <Button kind="quiet" onclick={() => forget(name, plan)}>Remove</Button>
  </div>
  {#if narrator.url !== null}
    <div class="card padded">
      <TextField
        lazy
        label="Address"
        hint="Each user’s history and recommended item are sent here."
        placeholder="http://127.0.0.1:8000/explain"
        bind:value={() => narrator.url, (url) => (narrator.url = url ?? "")}
      />
    </div>
  {:else}
    <FileCard
      label="Explanations file"
      hint="A table with a user, an item, the text that was shown and, if known, the time."
      kind="explanations"
      bind:path={() => narrator.explanations || null, (path) => (narrator.explanations = path ?? "")}
      bind:options={narrator.read}
    >
      <Option
        label="I don’t have the product’s model"
        description="Whyso then tests only whether each sentence describes its user. That is no causal claim."
        checked={plan.recommender?.model === "none"}
        onchange={doWithoutModel}
      />
      {#if plan.recommender?.model === ""}
        <Notice>
          The plan names no model yet.
          {#snippet actions()}<Button href={project.link({ screen: "data" })}>Choose the model</Button>{/snippet}
        </Notice>
      {/if}
    </FileCard>
  {/if}
</section>
