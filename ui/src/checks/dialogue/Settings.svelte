<!-- The fields of a plan's [dialogue] table. -->
<script lang="ts">
  import type { DialoguePlan } from "../../api";
  import { Button, Disclosure, NumberField, Option, PathField, Select, TextField } from "../../components";
  import { counted } from "../../format";
  import FileCard from "../../screens/data/FileCard.svelte";
  import type { SettingsProps } from "../check";
  import FileFields from "./FileFields.svelte";
  import Responders from "./Responders.svelte";

  let { settings = $bindable(), plan, choices: all }: SettingsProps<DialoguePlan> = $props();

  const choices = $derived(all.dialogue);

  /** The choice that stands for any path, which is then asked for. */
  const PATH = "";
  const annotators: [string, string][] = $derived([
    [choices.blank.annotator, "TF-IDF, offline"],
    ["people", "The labels in the files"],
    ...Object.keys(plan.llm).map((name): [string, string] => [name, `The language model ${name}`]),
  ]);
  const annotator = $derived(annotators.some(([name]) => name === settings.annotator) ? settings.annotator : PATH);
  const taxonomy = $derived(
    settings.taxonomy === null || choices.taxonomies.includes(settings.taxonomy) ? settings.taxonomy : PATH,
  );
</script>

<FileFields bind:settings />

<div class="card padded stack"><Responders {plan} bind:ticked={settings.responders} {choices} /></div>

<div class="card padded stack">
  <div class="fields">
    <Select
      label="Annotator"
      hint="It names each reply’s strategy."
      options={[...annotators, [PATH, "A text model’s folder"]]}
      bind:value={() => annotator, (name) => (settings.annotator = name)}
    />
    <Select
      label="Strategies"
      options={[
        [null, "From the labels"],
        ...choices.taxonomies.map((name) => [name, name.toUpperCase()] as const),
        [PATH, "From a file"],
      ]}
      bind:value={() => taxonomy, (name) => (settings.taxonomy = name)}
    />
    <NumberField label="Dialogues to audit" blank="All" hint="A seeded sample." min={1} bind:value={settings.sample} />
  </div>
  {#if annotator === PATH}
    <PathField
      label="Text model"
      kind="folder"
      hint="A sentence encoder in ONNX, or a classifier that was fine-tuned on these strategies."
      bind:value={() => settings.annotator, (path) => (settings.annotator = path ?? PATH)}
    />
  {/if}
  {#if taxonomy === PATH}
    <PathField label="Strategies file" hint="With the columns name and description." bind:value={settings.taxonomy} />
  {/if}
  <Disclosure title="Preferences, context and the pair classifier">
    <FileCard
      bare
      kind="table"
      label="Preferences file"
      hint="Which reply raters found better: dialogue, turn, a, b and winner. Each measure is set against them."
      bind:path={settings.preferences}
      bind:options={settings.read.preferences}
    />
    <div class="fields">
      <NumberField
        label="Turns of context"
        blank="All"
        hint="Of either side, shown to an assistant."
        min={1}
        bind:value={settings.context_turns}
      />
      <NumberField
        label="Longest reply"
        hint="In tokens. A cut reply is unscored."
        min={1}
        bind:value={settings.reply_tokens}
      />
    </div>
    <TextField
      lazy
      label="Encoder to fine-tune as the pair classifier"
      placeholder="sentence-transformers/all-MiniLM-L6-v2"
      hint="A model’s name or folder. It reads both replies, and needs Python and some minutes. Left empty, a quick regression is used."
      bind:value={() => settings.pair_encoder ?? null, (name) => (settings.pair_encoder = name ?? undefined)}
    />
    <Option
      label="Teach the pair classifier hard negatives"
      description="A fifth of its different pairs join strategies that are easily confused. The findings show both ways."
      bind:checked={settings.hard_negatives}
    />
  </Disclosure>
  {#if settings.corrections.length}
    <div class="row">
      <p class="grow muted">The plan corrects {counted(settings.corrections.length, "tag")}.</p>
      <Button kind="quiet" onclick={() => (settings.corrections = [])}>Take all corrections back</Button>
    </div>
  {/if}
</div>
