<script lang="ts">
  import { untrack } from "svelte";

  import { call, type JudgesView } from "../../../api";
  import {
    Button,
    Dialog,
    Disclosure,
    Notice,
    NumberField,
    Option,
    PathField,
    saveAs,
    Select,
    TextField,
  } from "../../../components";
  import { Download } from "../../../components/icons";
  import { join, split, unusedName } from "../../../paths";
  import type { Project } from "../../../shell/project.svelte";
  import type { StartProps } from "./training.svelte";

  let { project, view, onstart, onclose }: StartProps & { project: Project; view: JudgesView } = $props();
  const judges = $derived(view.judges.filter(({ fault }) => !fault));
  let narrator = $state(untrack(() => view.tunable[0] ?? ""));
  let rewarder = $state(untrack(() => project.view.plan.faithfulness?.judge ?? "rules"));
  const others = $derived(judges.filter(({ name }) => name !== rewarder));
  let picker = $derived((others.find(({ calibrations }) => calibrations.length) ?? others[0])?.name ?? "");
  let base = $state<string | null>(null);
  let python = $state<string | null>(null);
  let minutes = $state(60);
  let trials = $state(20);
  let samples = $state(2);
  let epochs = $state(2);
  let imitates = $state(false);
  let rate = $state<number | null>(null);
  let beta = $state<number | null>(null);
  const source = $derived({ project: project.path, narrator, reward_judge: rewarder, samples });

  function onsubmit(): void {
    const taken = view.tunings.map(({ folder }) => split(folder));
    const folder = join(view.narrators_folder, unusedName(`${narrator}-tuned`, taken));
    const learning = { epochs, rate: rate ?? undefined, beta: beta ?? undefined, imitation: Number(imitates) };
    const search = { minutes, trials, ...learning, python: python ?? undefined };
    const tuning = { source, base: base?.trim() ?? "", judge: picker, folder, ...search };
    onstart(`Tuning ${narrator}`, () => call("TuneNarrator", { tuning }));
  }

  function exportPairs(): Promise<void> {
    const request = { source };
    return saveAs("Export the pairs", join(project.path, "pairs.jsonl"), async (path) =>
      onstart("Exporting the pairs", () => call("ExportPairs", { ...request, path })),
    );
  }
</script>

<Dialog title="Tune a writer" action="Tune" ready={Boolean(base?.trim() && picker)} {onsubmit} {onclose}>
  <p class="muted">
    Half of the latest run’s users give pairs of a better and a worse sentence. The rest pick the best trial and test
    it.
  </p>
  {#if view.tunable.length > 1}
    <Select label="Writer" options={view.tunable} bind:value={narrator} />
  {/if}
  <TextField
    label="Weights of {project.view.plan.llm[narrator]?.model ?? narrator}"
    hint="The same model’s name on Hugging Face, from where it is fetched, or its folder."
    placeholder="owner/model"
    bind:value={base}
  />
  <div class="fields">
    <Select label="Judge that rewards" options={judges.map(({ name, label }) => [name, label])} bind:value={rewarder} />
    {#if others.length}
      <Select
        label="Judge that picks and reports"
        options={others.map(({ name, label }) => [name, label])}
        bind:value={picker}
      />
    {/if}
  </div>
  {#if !others.find(({ name }) => name === picker)?.calibrations.length}
    <Notice verdict="warning">Nobody knows how well the judge that reports agrees with people.</Notice>
  {/if}
  <div class="fields">
    <NumberField label="Minutes to search" min={0} bind:value={minutes} />
    <NumberField label="Most trials" min={1} bind:value={trials} />
  </div>
  <Disclosure title="More settings">
    <div class="fields">
      <NumberField label="Further sentences for each user" min={0} bind:value={samples} />
      <NumberField label="Epochs" min={1} bind:value={epochs} />
    </div>
    <div class="fields">
      <NumberField label="Learning rate" blank="Searched" min={0} fractional bind:value={rate} />
      <NumberField label="Restraint (β)" blank="Searched" min={0} fractional bind:value={beta} />
    </div>
    <Option
      label="Also learn to write the better sentence"
      description="Small models, and a few hundred pairs, may learn little from preferences alone."
      bind:checked={imitates}
    />
    <PathField label="Python" placeholder="Set up by Whyso" bind:value={python} />
    <div class="row">
      <p class="grow muted small">To train elsewhere, take the pairs in TRL’s format.</p>
      <Button icon={Download} onclick={exportPairs}>Export the pairs</Button>
    </div>
  </Disclosure>
</Dialog>
