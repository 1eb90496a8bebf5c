<!-- The fields of a plan's [recourse] table. -->
<script lang="ts">
  import { query, type RecoursePlan } from "../../api";
  import { Disclosure, Loaded, NumberField, Options, PathField, Select, TextField } from "../../components";
  import { listed } from "../../lists";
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
  // The table is read without its column of ids, and not at all while a wrong one is chosen.
  const withChosen = (chosen: string | undefined): string[] => [...new Set([...(chosen ? [chosen] : []), ...columns])];
  const builtIn = $derived(choices.blank.model);
  const LISTS = [
    ["columns", "Column names", "For a file without a header."],
    ["ignore", "Columns that the model does not take", "Such as a date, or what is only recorded."],
    [
      "inputs",
      "The model’s inputs, in order",
      "For a model that takes one matrix: the columns that it was trained on.",
    ],
    ["groups", "Columns to group findings by", "By default, the protected."],
  ] as const;
</script>

<div class="card padded stack">
  <PathField
    label="Table of people"
    hint="A row for each person. It stays where it is, on this machine."
    bind:value={() => settings.table, (path) => (settings.table = path ?? "")}
  />
  <PathField
    label="Classifier"
    extensions={["onnx", "txt", "json", "ubj"]}
    hint="An ONNX, LightGBM or XGBoost file. Without one, a logistic regression that is fitted to the outcome column stands in."
    bind:value={
      () => (settings.model === builtIn ? null : settings.model), (path) => (settings.model = path ?? builtIn)
    }
  />
  <div class="fields">
    <Select
      label="Preset"
      hint={choices.presets.find(({ name }) => name === settings.preset)?.description}
      options={[[null, "None"], ...choices.presets.map(({ name }) => name)]}
      bind:value={settings.preset}
    />
    <Select
      label="Outcome column"
      hint="What really happened."
      options={[[null, (settings.outcome ? null : preset.outcome) ?? "None"], ...columns]}
      bind:value={settings.outcome}
    />
    <TextField
      label="Wanted outcome"
      hint="As the model labels it."
      placeholder={preset.wanted}
      bind:value={() => settings.wanted, (text) => (settings.wanted = text ?? "")}
    />
    {#if typeof settings.people === "number"}
      <NumberField label="People" hint="A sample of the refused." min={1} bind:value={settings.people} />
    {/if}
  </div>
  <div class="fields">
    <Select
      label="Id column"
      hint="Names each person, wherever they are shown."
      options={[[null, "None: go by row"], ...withChosen(settings.id)]}
      bind:value={() => settings.id ?? null, (name) => (settings.id = name ?? undefined)}
    />
    {#if settings.model !== builtIn || settings.logged}
      <Select
        label="Logged scores or decisions"
        hint="What production gave. The audit stops if the model gives anything else."
        options={[[null, "None"], ...withChosen(settings.logged)]}
        bind:value={() => settings.logged ?? null, (name) => (settings.logged = name ?? undefined)}
      />
    {/if}
  </div>
  <Disclosure title="Columns, codes and limits">
    {#each LISTS as [key, label, hint] (key)}
      <TextField
        lazy
        {label}
        hint="{hint} With commas between them."
        bind:value={() => settings[key].join(", "), (text) => (settings[key] = listed(text))}
      />
    {/each}
    <PathField
      label="Codes file"
      hint="JSON: each category’s values, in the order of their codes."
      bind:value={settings.codes}
    />
    <div class="fields">
      <NumberField label="Threshold" blank="As the model decides" fractional bind:value={settings.threshold} />
      <NumberField label="Budget" hint="Changes that one search may try." min={1} bind:value={settings.budget} />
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
  </Disclosure>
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
