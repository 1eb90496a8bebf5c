<script lang="ts">
  import { untrack } from "svelte";

  import { call } from "../../api/call";
  import type { Job, JudgesView, JudgeTask, Learner, ReadOptions } from "../../api/types";
  import Dialog from "../../components/Dialog.svelte";
  import Disclosure from "../../components/Disclosure.svelte";
  import NumberField from "../../components/NumberField.svelte";
  import PathField from "../../components/PathField.svelte";
  import Select from "../../components/Select.svelte";
  import TextField from "../../components/TextField.svelte";
  import { folderName, join } from "../../paths";
  import LabelFields from "./LabelFields.svelte";

  interface Props {
    view: JudgesView;
    /** Labels to start with, as from a study. */
    given?: { task: JudgeTask; labels: string };
    onstart: (title: string, begin: () => Promise<Job>) => void;
    onclose: () => void;
  }

  const MODELS: { name: string; learner: Learner; base?: string; hint: string }[] = [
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
      name: "A head on MiniLM",
      learner: "frozen",
      base: "Xenova/all-MiniLM-L6-v2",
      hint: "Quick but less accurate. The first time, it fetches 90 MB from Hugging Face.",
    },
    { name: "A head on TF-IDF", learner: "tf_idf", hint: "Seconds, with nothing to fetch, but less accurate." },
  ];

  let { view, given, onstart, onclose }: Props = $props();
  let task = $state<JudgeTask>(untrack(() => given?.task) ?? "match");
  let labels = $state(untrack(() => given?.labels) ?? null);
  let read = $state<ReadOptions>({ columns: {} });
  let name = $state<string | null>("my-judge");
  let chosen = $state(0);
  let base = $state<string | null>(null);
  let python = $state<string | null>(null);
  const numbers = $state<Record<"rule_pairs" | "epochs" | "rate", number | null>>({
    rule_pairs: null,
    epochs: null,
    rate: null,
  });

  const model = $derived(MODELS[chosen]);
  const label = $derived(folderName(name ?? ""));
  const folder = $derived(join(view.judges_folder, label));
  const namesake = $derived(view.judges.find((judge) => judge.label === label));
  const problem = $derived(namesake && namesake.name !== folder ? "Another judge has that name." : null);
  const hint = $derived(
    namesake?.calibrations.some((calibration) => calibration.task === task)
      ? "This judge’s model for that question will be replaced, once the new one is finished."
      : "Train it under one name for each question, and it will answer both.",
  );

  function onsubmit(): void {
    const training = {
      labels: labels ?? "",
      read,
      task,
      folder,
      learner: model?.learner ?? "fine_tuned",
      base: base ?? model?.base,
      rule_pairs: numbers.rule_pairs ?? undefined,
      epochs: numbers.epochs ?? undefined,
      rate: numbers.rate ?? undefined,
      python: python ?? undefined,
    };
    onstart(`Training ${label}`, () => call("TrainJudge", { training }));
  }
</script>

<Dialog wide title="Train a judge" action="Train" ready={Boolean(labels && label && !problem)} {onsubmit} {onclose}>
  <p class="muted">Half of the sentences are held out, to measure how well the new judge agrees with people.</p>
  <LabelFields bind:task bind:labels bind:read />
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
      <NumberField
        label="Examples labelled by rule"
        blank={task === "match" ? "6000" : "2400"}
        min={0}
        bind:value={numbers.rule_pairs}
      />
      {#if model?.learner === "fine_tuned"}
        <NumberField label="Epochs" blank="5" min={1} bind:value={numbers.epochs} />
        <NumberField label="Learning rate" blank="Automatic" min={0} fractional bind:value={numbers.rate} />
      {/if}
    </div>
    {#if model?.learner === "fine_tuned"}
      <PathField label="Python" placeholder="Set up by Whyso" bind:value={python} />
    {/if}
  </Disclosure>
</Dialog>
