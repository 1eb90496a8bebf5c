<!-- The explained model, those beside it, and the methods with the models that they need. -->
<script lang="ts">
  import type { Choice, ConceptChoices, ConceptsPlan } from "../../api";
  import { Disclosure, NumberField, Options, PathField, Select, TextField } from "../../components";

  interface Props {
    settings: ConceptsPlan;
    choices: ConceptChoices;
    servers: string[];
  }

  let { settings = $bindable(), choices, servers }: Props = $props();

  const named: Choice[] = $derived([
    ...choices.models,
    ...servers.map((name) => ({ name, description: "This language model, asked with no examples." })),
  ]);
  const isNamed = (model: string): boolean => named.some(({ name }) => name === model);
  const TUNED = ["propagate", "ft-match", "convecs", "approx"];
  const methods: Choice[] = $derived(
    choices.methods.map((method) =>
      TUNED.includes(method.name) && !settings.fine_tune ? { ...method, label: `${method.name} (stand-in)` } : method,
    ),
  );
  const beside: Choice[] = $derived([
    ...named.filter(({ name }) => name !== settings.model),
    ...settings.other_models.filter((name) => !isNamed(name)).map((name) => ({ name, description: "In ONNX." })),
  ]);

  function explain(model: string): void {
    settings.model = model;
    settings.other_models = settings.other_models.filter((name) => name !== model);
  }
</script>

<div class="card padded stack gap-20">
  <Select
    label="Explained model"
    hint={named.find(({ name }) => name === settings.model)?.description}
    options={[...named.map(({ name }) => name), ["", "My own, in ONNX"]]}
    bind:value={() => (isNamed(settings.model) ? settings.model : ""), explain}
  />
  {#if !isNamed(settings.model)}
    <PathField
      label="Text classifier"
      kind="folder"
      hint="A folder with model.onnx and tokenizer.json."
      bind:value={() => settings.model, (path) => explain(path ?? "")}
    />
  {/if}
  <Options
    label="Explainers"
    hint="Each estimates how the model would move."
    choices={methods}
    bind:value={settings.methods}
  />
  <TextField
    lazy
    label="Encoder to fine-tune"
    placeholder="Such as sentence-transformers/all-MiniLM-L6-v2"
    hint="A model’s name or folder. It needs Python. Left empty, a small network stands in for it."
    bind:value={settings.fine_tune}
  />
  {#if settings.methods.some((name) => name.startsWith("cf-gen"))}
    <Select
      label="Editor"
      hint={servers.length
        ? "The language model that edits texts."
        : "Add a language model on the Writers screen first."}
      options={[[null, "None"], ...servers]}
      bind:value={settings.editor}
    />
  {/if}
  <Disclosure title="Other models and encoders">
    <Options
      label="Models to set beside it"
      hint="Only their sensitivity is measured."
      choices={beside}
      bind:value={settings.other_models}
    />
    {#key settings.other_models.length}
      <PathField
        label="Another text classifier"
        kind="folder"
        bind:value={
          () => null, (path) => path && !settings.other_models.includes(path) && settings.other_models.push(path)
        }
      />
    {/key}
    <div class="fields">
      <NumberField label="Epochs" min={1} bind:value={settings.epochs} />
      <NumberField
        label="Texts to match"
        blank="3"
        min={1}
        bind:value={() => settings.matches ?? null, (count) => (settings.matches = count ?? undefined)}
      />
    </div>
    <TextField
      lazy
      label="Sentence encoder"
      hint="For st-match. A model’s name or folder."
      bind:value={
        () => settings.sentence_encoder, (name) => (settings.sentence_encoder = name ?? choices.blank.sentence_encoder)
      }
    />
    <TextField
      lazy
      label="Pretrained encoder"
      hint="For pt-match. Left empty, the encoder to fine-tune serves untuned."
      bind:value={settings.pretrained_encoder}
    />
  </Disclosure>
</div>
