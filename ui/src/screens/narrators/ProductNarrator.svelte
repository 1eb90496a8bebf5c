<!-- One [narrator.NAME] table: an endpoint, or a log. -->
<script lang="ts">
  import type { NarratorPlan } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import Option from "../../components/Option.svelte";
  import TextField from "../../components/TextField.svelte";
  import type { Project } from "../../shell/project.svelte";
  import FileCard from "../data/FileCard.svelte";
  import { forget } from "./cast";

  let { project, name }: { project: Project; name: string } = $props();
  const plan = $derived(project.draft);
  const narrator = $derived(plan.narrator[name] as NarratorPlan);
  let earlier = { model: "ease", item_ids: null as string | null };

  /** With no model nothing can be asked, so only logs stay in the plan's checks. */
  function doWithoutModel(without: boolean): void {
    if (!plan.recommender) return;
    if (without) earlier = { model: plan.recommender.model, item_ids: plan.recommender.item_ids };
    Object.assign(plan.recommender, without ? { model: "none", item_ids: null } : earlier);
    if (!without || !plan.faithfulness) return;
    plan.faithfulness.narrators = Object.keys(plan.narrator).filter((name) => plan.narrator[name]?.url === null);
    plan.stability = null;
  }
</script>

<section class="stack" aria-label={name}>
  <div class="row">
    <h3 class="grow clip">{name}</h3>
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
    </FileCard>
  {/if}
</section>

<style>
  h3 {
    font-size: 14px;
  }
</style>
