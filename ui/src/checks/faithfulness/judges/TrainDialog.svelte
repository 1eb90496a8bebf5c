<script lang="ts">
  import { untrack } from "svelte";

  import { call, type JudgesView, type Learner } from "../../../api";
  import { Dialog, Disclosure, NumberField, PathField, Select, TextField } from "../../../components";
  import { folderName, join } from "../../../paths";
  import LabelFields from "./LabelFields.svelte";
  import { noLabels, type Labels, type StartProps } from "./training.svelte";

  const MODELS: { name: string; learner: Learner; base?: string; peopleOnly?: boolean; hint: string }[] = [
    {
      name: "ModernBERT-base",
      learner: "fine_tuned",
      base: "answerdotai/ModernBERT-base",
      hint: "Minutes on a CPU. The first time, it fetches 600 MB from Hugging Face and sets up Python.",
    },
    {
      name: "ModernBERT-large",
      learner: "fine_tuned",
      base: "answerdotai/ModernBERT-large",
      hint: "Best on a GPU. The first time, it fetches 1.6 GB from Hugging Face and sets up Python.",
    },
    {
      name: "ModernBERT-large, as in the paper",
      learner: "fine_tuned",
      base: "answerdotai/ModernBERT-large",
      peopleOnly: true,
      hint: "It learns from people’s labels alone, so it can check the rules judge. It fetches 1.6 GB and sets up Python.",
    },
    {
      name: "A head on MiniLM",
      learner: "frozen",
      base: "Xenova/all-MiniLM-L6-v2",
      hint: "Quick but less accurate. The first time, it fetches 90 MB from Hugging Face.",
    },
    { name: "A head on TF-IDF", learner: "tf_idf", hint: "Seconds, with nothing to fetch, but less accurate." },
  ];

  let { view, given, onstart, onclose }: StartProps & { view: JudgesView; given?: Labels } = $props();

  let file = $state(untrack(() => given) ?? noLabels());
  let name = $state<string | null>("my-judge");
  let chosen = $state(0);
  let base = $state<string | null>(null);
  let python = $state<string | null>(null);
  let rulePairs = $state<number | null>(null);
  let epochs = $state<number | null>(null);
  let rate = $state<number | null>(null);

  const model = $derived(MODELS[chosen]);
  const usualRulePairs = $derived(model?.peopleOnly ? 0 : file.task === "match" ? 6000 : 2400);
  const label = $derived(folderName(name ?? ""));
  const folder = $derived(join(view.judges_folder, label));
  const namesake = $derived(view.judges.find((judge) => judge.label === label));
  const problem = $derived(namesake && namesake.name !== folder ? "Another judge has that name." : null);
  const hint = $derived(
    namesake?.calibrations.some((calibration) => calibration.task === file.task)
      ? "This judge’s model for that question will be replaced, once the new one is finished."
      : "Train it under one name for each question, and it will answer both.",
  );

  function onsubmit(): void {
    const training = {
      ...file,
      labels: file.labels ?? "",
      folder,
      learner: model?.learner ?? "fine_tuned",
      base: model?.base && (base ?? model.base),
      rule_pairs: rulePairs ?? (model?.peopleOnly ? 0 : undefined),
      epochs: epochs ?? undefined,
      rate: rate ?? undefined,
      python: python ?? undefined,
    };
    onstart(`Training ${label}`, () => call("TrainJudge", { training }));
  }
</script>

<Dialog
  wide
  title="Train a judge"
  action="Train"
  ready={Boolean(file.labels && label && !problem)}
  {onsubmit}
  {onclose}
>
  <p class="muted">Half of the sentences are held out, to measure how well the new judge agrees with people.</p>
  <LabelFields bind:file />
  <Select label="Model" hint={model?.hint} options={MODELS.map(({ name }, at) => [at, name])} bind:value={chosen} />
  <TextField label="Name" {hint} {problem} bind:value={name} />
  <Disclosure title="More settings">
    {#if model?.base}
      <TextField
        label="Another base model"
        hint="Its name on Hugging Face, or its folder."
        placeholder={model.base}
        bind:value={base}
      />
    {/if}
    <div class="fields">
      <NumberField label="Examples labelled by rule" blank={String(usualRulePairs)} min={0} bind:value={rulePairs} />
      {#if model?.learner === "fine_tuned"}
        <NumberField label="Epochs" blank="5" min={1} bind:value={epochs} />
        <NumberField label="Learning rate" blank="Automatic" min={0} fractional bind:value={rate} />
      {/if}
    </div>
    {#if model?.learner === "fine_tuned"}
      <PathField label="Python" placeholder="Set up by Whyso" bind:value={python} />
    {/if}
  </Disclosure>
</Dialog>
