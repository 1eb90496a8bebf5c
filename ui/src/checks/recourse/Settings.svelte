<!-- The fields of a plan's [recourse] table. -->
<script lang="ts">
  import { call, query, type RecoursePlan } from "../../api";
  import { Loaded, NumberField, Options, Select } from "../../components";
  import ClassifierFields from "../../screens/data/ClassifierFields.svelte";
  import { Filling } from "../../screens/data/filling.svelte";
  import type { SettingsProps } from "../check";
  import { inForce } from "./editing";
  import Features from "./Features.svelte";
  import Learning from "./Learning.svelte";

  let { settings = $bindable(), plan, choices: all }: SettingsProps<RecoursePlan> = $props();

  const choices = $derived(all.recourse);
  const judges = $derived(Object.keys(plan.llm));

  const view = query("RecourseTable", () => {
    const { table, preset, columns, read, id, logged, outcome } = settings;
    return table ? { plan: { ...choices.blank, table, preset, columns, read, id, logged, outcome } } : null;
  });
  const preset = $derived(view.value?.filled ?? choices.blank);
  const columns = $derived(view.value?.columns.map(({ name }) => name) ?? []);
  const filling = new Filling<RecoursePlan>(
    () => (settings.preset ? null : { keys: settings, blank: choices.blank }),
    (keys) => call("SuggestKeys", { keys }),
  );
</script>

<div class="card padded stack">
  <ClassifierFields bind:settings blank={choices.blank} {preset} {columns} {filling}>
    <Select
      label="Preset"
      hint={choices.presets.find(({ name }) => name === settings.preset)?.description}
      options={[[null, "None"], ...choices.presets.map(({ name }) => name)]}
      bind:value={settings.preset}
    />
    {#if typeof settings.people === "number"}
      <NumberField label="People" hint="A sample of the refused." min={1} bind:value={settings.people} />
    {/if}
    {#snippet rare()}
      <div class="fields">
        <NumberField
          label="Answers for each person"
          hint="Up to three, which use different features."
          blank="One"
          min={1}
          bind:value={() => settings.answers ?? null, (count) => (settings.answers = count ?? undefined)}
        />
        <NumberField
          label="Most features in one change"
          blank="No limit"
          min={1}
          bind:value={() => settings.most_changes ?? null, (count) => (settings.most_changes = count ?? undefined)}
        />
      </div>
    {/snippet}
  </ClassifierFields>
</div>

<Loaded answer={view} waiting="Reading the table…">
  {#snippet children(view)}<Features bind:settings {view} />{/snippet}
</Loaded>

<div class="card padded stack gap-20">
  <Options
    label="Cost models"
    hint="All but l1 are learned from comparisons of changes."
    choices={choices.costs}
    bind:value={settings.costs}
  />
  <div class="stack">
    <Learning bind:settings {judges} {columns} features={Object.keys(inForce(settings, preset).features)} />
  </div>
  <Options
    label="Searches"
    hint="Each runs under every cost model."
    choices={choices.searches}
    bind:value={settings.searches}
  />
</div>
