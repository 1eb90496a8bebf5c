<!-- A table of people with the classifier that decides on them, for any check whose plan has these keys. -->
<script lang="ts" generics="Settings extends ClassifierKeys">
  import type { Snippet } from "svelte";

  import { Button, Chips, Disclosure, Notice, NumberField, PathField, Select, TextField } from "../../components";
  import { listed } from "../../lists";
  import ClassifierTrial from "./ClassifierTrial.svelte";
  import { forget, strays, type ClassifierKeys } from "./columns";
  import type { Filling } from "./filling.svelte";
  import ReadSettings from "./ReadSettings.svelte";

  interface Props {
    settings: Settings;
    /** The keys at their defaults, and what holds where the plan leaves them so. */
    blank: ClassifierKeys;
    preset?: ClassifierKeys;
    columns: string[];
    filling: Filling<Settings>;
    /** The check's own fields, which stand beside these, and those that few people change. */
    children?: Snippet;
    rare?: Snippet;
  }

  let { settings = $bindable(), blank, preset = blank, columns, filling, children, rare }: Props = $props();

  const hasModel = $derived(settings.model !== blank.model);
  const apart = $derived([settings.id, settings.logged, settings.outcome]);
  const keys = $derived.by(() => {
    const { table, model, outcome, id, logged, codes, threshold, read } = settings;
    const own = (key: "columns" | "ignore" | "inputs"): string[] => (settings[key].length ? settings : preset)[key];
    const lists = { columns: own("columns"), ignore: own("ignore"), inputs: own("inputs") };
    const wanted = settings.wanted || preset.wanted;
    return {
      table: table ?? "",
      model,
      outcome: outcome ?? preset.outcome,
      id,
      logged,
      codes,
      wanted,
      threshold,
      read,
      ...lists,
    };
  });
  // A table may be read without its column of ids, and not at all while a wrong one is chosen.
  const withChosen = (chosen?: string | null): string[] => [...new Set([...(chosen ? [chosen] : []), ...columns])];
  const lacking = $derived(columns.length && !filling.busy ? strays(settings, withChosen(settings.id)) : []);

  function choose(file: { table: string } | { model: string }): void {
    Object.assign(settings, file);
    void filling.run();
  }

  const LISTS = [
    ["columns", "Column names", "For a file without a header."],
    [
      "inputs",
      "The model’s inputs, in order",
      "For a model that takes one matrix: the columns that it was trained on.",
    ],
    ["groups", "Columns to group findings by", "By default, the protected."],
  ] as const;
</script>

<PathField
  label="Table of people"
  hint="A row for each person. It stays where it is, on this machine."
  bind:value={() => settings.table, (path) => choose({ table: path ?? "" })}
/>
<PathField
  label="Classifier"
  extensions={["onnx", "txt", "json", "ubj", "py", "pkl", "joblib"]}
  hint="An ONNX, LightGBM, XGBoost, Python or pickle file, an MLflow folder or a URL. Without one, a logistic regression that is fitted to the outcome column stands in."
  bind:value={() => (hasModel ? settings.model : null), (path) => choose({ model: path ?? blank.model })}
/>
<section
  aria-label="Filled in from the files"
  aria-busy={filling.busy}
  hidden={!filling.notes.length}
  {@attach (notes) => void (filling.shownIn = notes)}
>
  <Notice>
    <p class="medium">Filled in from the files. Correct whatever is wrong.</p>
    <ul>
      {#each filling.notes as note (note)}<li>{note}</li>{/each}
    </ul>
  </Notice>
</section>
{#if lacking.length}
  <Notice verdict="warning">
    The plan names {lacking.length === 1 ? "a column" : "columns"} that this table lacks: {lacking.join(", ")}.
    {#snippet actions()}
      <Button onclick={() => forget(settings, blank, lacking)}>Take {lacking.length === 1 ? "it" : "them"} out</Button>
    {/snippet}
  </Notice>
{/if}
<div class="fields roomy">
  <Select
    label="Id column"
    hint="Names each person in the findings."
    options={[[null, "None: go by row"], ...withChosen(settings.id)]}
    bind:value={() => settings.id ?? null, (name) => (settings.id = name ?? blank.id)}
  />
  <Select
    label="Outcome column"
    hint="What really happened."
    options={[[null, (settings.outcome ? null : preset.outcome) ?? "None"], ...withChosen(settings.outcome)]}
    bind:value={settings.outcome}
  />
  {#if hasModel || settings.logged}
    <Select
      label="Logged scores or decisions"
      hint="What production gave. The audit stops if the model gives anything else."
      options={[[null, "None"], ...withChosen(settings.logged)]}
      bind:value={() => settings.logged ?? null, (name) => (settings.logged = name ?? blank.logged)}
    />
  {/if}
  <TextField
    label="Wanted outcome"
    hint="As the model labels it."
    placeholder={preset.wanted}
    bind:value={() => settings.wanted, (text) => (settings.wanted = text ?? "")}
  />
  <NumberField
    label="Threshold"
    hint="The least score that wins it."
    blank="As the model decides"
    fractional
    bind:value={settings.threshold}
  />
  {@render children?.()}
</div>
{#if columns.length}
  <Chips
    label="Columns that the model does not take"
    hint="Such as a date, or what is only recorded."
    names={columns.filter((name) => !apart.includes(name))}
    bind:value={settings.ignore}
  />
{/if}
{#if settings.table && hasModel && !filling.busy}<ClassifierTrial {keys} />{/if}
<div>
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
    {@render rare?.()}
    <div class="fields">
      <NumberField label="Budget" hint="Changes that one search may try." min={1} bind:value={settings.budget} />
    </div>
  </Disclosure>
  {#if settings.table}
    <Disclosure title="Correct how it is read">
      <ReadSettings path={settings.table} kind="table" report={undefined} bind:options={settings.read} />
    </Disclosure>
  {/if}
</div>
