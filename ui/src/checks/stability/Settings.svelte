<!-- The plan's [stability] table. -->
<script lang="ts">
  import type { Choice, Method, Rule, StabilitySettings } from "../../api";
  import { Disclosure, NumberField, Option, Options, PathField, Select } from "../../components";
  import { counted } from "../../format";
  import { toggled } from "../../lists";
  import type { SettingsProps } from "../check";

  let { settings = $bindable(), plan, choices }: SettingsProps<StabilitySettings> = $props();

  /** A log of explanations is not among them, since it can't be asked again. */
  const narrators: Choice[] = $derived(choices.narrators.filter(({ name }) => plan.narrator[name]?.url !== null));
  const changes = $derived(settings.kinds.length * settings.levels.length * settings.repeats);
</script>

<div class="card padded stack gap-20">
  <Options
    label="Writers to test"
    hint="Each explains the same recommendation with and without noise."
    choices={narrators}
    bind:value={settings.narrators}
  />
  <Options
    label="Kinds of noise"
    hint="Each is tried at every level that is ticked."
    choices={choices.stability.kinds}
    bind:value={settings.kinds}
  />
  <fieldset class="row wrap gap-20" aria-label="Levels of noise">
    {#each choices.stability.blank.levels as level (level)}
      <Option
        label="Level {level}"
        checked={settings.levels.includes(level)}
        onchange={(on) => (settings.levels = toggled(settings.levels, level, on).sort())}
      />
    {/each}
  </fieldset>
  <Disclosure title="Repeats, scoring and removal sets">
    <div class="fields">
      <NumberField label="Repeats" hint="How often each change is drawn." min={1} bind:value={settings.repeats} />
      <Select
        label="Scoring"
        hint="The paper and its code define the score differently."
        options={{ paper: "As in the paper", released: "As in its released code" }}
        bind:value={settings.preset}
      />
      <Select
        label="Method for the causes"
        options={choices.methods.map(({ name }) => name as Method)}
        bind:value={settings.method}
      />
      <Select
        label="Rule for the causes"
        options={choices.rules.map(({ name }) => name as Rule)}
        bind:value={settings.rule}
      />
      <NumberField
        label="Top picks to stay in"
        hint="Outside these, the recommendation has moved."
        min={1}
        bind:value={settings.top_k}
      />
    </div>
    <PathField
      label="Sentence encoder"
      kind="folder"
      hint="Optional. The folder of a sentence encoder in ONNX, to compare texts by their meaning too."
      bind:value={settings.sentence_encoder}
    />
  </Disclosure>
  <p class="muted small">{counted(changes, "change")} to each history, each a fresh call to each writer.</p>
</div>
