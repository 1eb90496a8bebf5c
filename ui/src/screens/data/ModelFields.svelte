<script lang="ts">
  import type { Choice, RecommenderPlan } from "../../api";
  import { Disclosure, NumberField, Options, PathField, Segments, Select, TextField } from "../../components";
  import { modelKind, type ModelKind } from "./suggestions";

  let { recommender = $bindable(), models }: { recommender: RecommenderPlan; models: Choice[] } = $props();
  const names = $derived(models.map(({ name }) => name));

  /** The keys that only some kinds of model take. */
  const ASKING = ["top", "window", "padding_side", "padding_id"] as const;
  type Asking = Pick<RecommenderPlan, (typeof ASKING)[number]>;

  /** A plan holds these only when they are set. */
  function ask<Key extends keyof Asking>(key: Key, value: RecommenderPlan[Key]): void {
    if (value === null || value === undefined) Reflect.deleteProperty(recommender, key);
    else recommender[key] = value;
  }

  /** What was entered under each kind, so that a look at another loses nothing. */
  const earlier: Partial<Record<ModelKind, RecommenderPlan>> = {};
  let chosen = $state<ModelKind>("file");
  const kind = $derived(recommender.model ? modelKind(recommender.model, names) : chosen);

  function turn(to: ModelKind): void {
    earlier[kind] = { ...recommender };
    chosen = to;
    recommender.model = earlier[to]?.model ?? (to === "built-in" ? (names[0] ?? "") : "");
    recommender.item_ids = earlier[to]?.item_ids ?? null;
    for (const key of ASKING) ask(key, earlier[to]?.[key]);
  }

  function enter(model: string | null): void {
    chosen = kind;
    recommender.model = model && kind === "url" && !model.includes("://") ? `http://${model}` : (model ?? "");
  }
</script>

<Segments
  label="Kind of model"
  bind:value={() => kind, turn}
  options={[
    ["built-in", "Built in"],
    ["file", "ONNX file"],
    ["url", "URL"],
    ...(kind === "none" ? [["none", "None"] as const] : []),
  ]}
/>

{#if kind === "none"}
  <p class="muted">With no model, only logged explanations can be audited, and nothing found is a causal claim.</p>
{:else if kind === "built-in"}
  <Options label="Trained here, on these ratings" choices={models} bind:value={() => recommender.model, enter} />
  <Disclosure title="Training settings">
    <div class="fields">
      {#if recommender.model === "ease"}
        <NumberField
          label="Regularisation (λ)"
          hint="More makes the weights smaller."
          min={0}
          fractional
          bind:value={recommender.ease.lambda}
        />
      {:else if recommender.model === "item-knn"}
        <NumberField
          label="Neighbours"
          hint="Kept for each item."
          min={1}
          bind:value={recommender["item-knn"].neighbours}
        />
      {:else if recommender.model === "vae"}
        <NumberField label="Hidden units" min={1} bind:value={recommender.vae.hidden} />
        <NumberField label="Latent units" min={1} bind:value={recommender.vae.latent} />
        <NumberField label="Epochs" min={1} bind:value={recommender.vae.epochs} />
      {/if}
      <NumberField
        label="Least likes for an item"
        hint="Leaving rare items out saves time and memory."
        min={1}
        bind:value={recommender.min_item_users}
      />
    </div>
  </Disclosure>
{:else}
  {#if kind === "file"}
    <PathField
      label="Model file"
      hint="An ONNX file or a Python function, which scores each item for a history. Keep any .onnx.data file beside it."
      extensions={["onnx", "py"]}
      bind:value={() => recommender.model || null, enter}
    />
  {:else}
    <TextField
      lazy
      label="Address"
      hint="Users’ histories are sent to this address to be scored."
      placeholder="http://127.0.0.1:8000/score"
      bind:value={() => recommender.model || null, enter}
    />
  {/if}
  <PathField
    label="Id map"
    hint="A text file whose line n is the id of the item in the model’s column n.{kind === 'url'
      ? ' A server that gives its top N needs none.'
      : ''}"
    bind:value={recommender.item_ids}
  />
  <Disclosure title="How it is asked">
    <div class="fields">
      <NumberField
        label="Window"
        hint="A model of sequences gets only so many of the latest items."
        blank="As many as it takes"
        min={1}
        bind:value={() => recommender.window ?? null, (value) => ask("window", value)}
      />
      {#if kind === "url"}
        <NumberField
          label="Length of list"
          hint="Asked of a server that gives only its top N."
          blank="100"
          min={1}
          bind:value={() => recommender.top ?? null, (value) => ask("top", value)}
        />
      {:else}
        <Select
          label="Side of padding"
          options={[
            [null, "Guess"],
            ["left", "Left"],
            ["right", "Right"],
          ]}
          bind:value={() => recommender.padding_side ?? null, (value) => ask("padding_side", value)}
        />
        <NumberField
          label="Padding id"
          hint="The number that fills empty steps."
          blank="Guess"
          bind:value={() => recommender.padding_id ?? null, (value) => ask("padding_id", value)}
        />
      {/if}
    </div>
  </Disclosure>
{/if}
