<!-- The plan's [faithfulness] table. -->
<script lang="ts">
  import type { Choice, FaithfulnessSettings } from "../../api";
  import { Disclosure, NumberField, Option, Options, Select } from "../../components";
  import { toggled } from "../../lists";
  import { split } from "../../paths";
  import type { SettingsProps } from "../check";

  let { settings = $bindable(), choices }: SettingsProps<FaithfulnessSettings> = $props();

  const trained: Choice[] = $derived(
    [settings.judge, ...settings.other_judges]
      .filter((name) => !choices.judges.some((judge) => judge.name === name))
      .map((name) => ({ name, description: "A trained judge. The Judges screen offers others." })),
  );
  const judges = $derived([...choices.judges, ...trained]);
  const others = $derived(judges.filter(({ name }) => name !== settings.judge));
</script>

<div class="card padded stack gap-20">
  <Options
    label="Methods"
    hint="Each looks for a set of items without which the recommendation leaves the top picks."
    choices={choices.methods}
    bind:value={settings.methods}
  />
  <Options
    label="Rule"
    hint="What the recommended item competes with once the set is removed."
    choices={choices.rules}
    bind:value={settings.rule}
  />
  <Options
    label="Writers"
    hint="Each puts a set into a sentence. Tick none for the sets alone."
    choices={choices.narrators}
    bind:value={settings.narrators}
  />
  <Disclosure title="Judge, limits and fidelity curves">
    <div class="fields">
      <Select
        label="Judge"
        hint={judges.find(({ name }) => name === settings.judge)?.description}
        options={judges.map(({ name }) => [name, split(name).name])}
        bind:value={
          () => settings.judge,
          (judge) => Object.assign(settings, { judge, other_judges: toggled(settings.other_judges, judge, false) })
        }
      />
      <NumberField label="Top picks" hint="The item must fall out of this many." min={1} bind:value={settings.top_k} />
      <NumberField
        label="Most removals"
        hint="Where a method that ranks the history gives up."
        min={1}
        bind:value={settings.max_removals}
      />
    </div>
    {#if judges.length > 1}
      <Options
        label="Other judges"
        hint="They grade the same sentences, to show where they disagree with the first."
        choices={others.map((judge) => ({ ...judge, label: `Also ${split(judge.name).name}` }))}
        bind:value={settings.other_judges}
      />
    {/if}
    <Option
      label="Draw the fidelity curves"
      description="Follows the recommendation as 10%, 20% and so on of each history is removed. It takes longer."
      bind:checked={settings.fidelity}
    />
  </Disclosure>
</div>
