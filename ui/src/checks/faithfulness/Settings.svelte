<!-- The plan's [faithfulness] table. -->
<script lang="ts">
  import type { SettingsProps } from "..";
  import type { Rule } from "../../api/types";
  import Disclosure from "../../components/Disclosure.svelte";
  import NumberField from "../../components/NumberField.svelte";
  import Option from "../../components/Option.svelte";
  import Options from "../../components/Options.svelte";
  import Select from "../../components/Select.svelte";
  import Ticks from "../Ticks.svelte";
  import { toggled } from "../toggled";
  import { split } from "../../paths";

  let { plan = $bindable(), choices }: SettingsProps = $props();
</script>

{#if plan.faithfulness}
  {const settings = $derived(plan.faithfulness)}
  <div class="card padded stack">
    <Ticks
      label="Methods"
      hint="Each looks for a set of items without which the recommendation leaves the top picks."
      choices={choices.methods}
      bind:ticked={settings.methods}
    />
    <Options label="Rule" hint="What the recommended item competes with once the set is removed.">
      {#each choices.rules as { name, description } (name)}
        <Option
          group="rule"
          label={name}
          {description}
          checked={settings.rule === name}
          onchange={() => (settings.rule = name as Rule)}
        />
      {/each}
    </Options>
    <Ticks
      label="Narrators"
      hint="Each puts a set into a sentence. Tick none for the sets alone."
      choices={choices.narrators}
      bind:ticked={settings.narrators}
    />
    <Disclosure title="Judge, limits and fidelity curves">
      <div class="fields">
        <Select
          label="Judge"
          hint={choices.judges.find(({ name }) => name === settings.judge)?.description}
          options={choices.judges.map(({ name }) => [name, split(name).name])}
          bind:value={
            () => settings.judge,
            (judge) => Object.assign(settings, { judge, other_judges: toggled(settings.other_judges, judge, false) })
          }
        />
        <NumberField
          label="Top picks"
          hint="The item must fall out of this many."
          min={1}
          bind:value={settings.top_k}
        />
        <NumberField
          label="Most removals"
          hint="Where a method that ranks the history gives up."
          min={1}
          bind:value={settings.max_removals}
        />
      </div>
      {#if choices.judges.length > 1}
        <Options label="Other judges" hint="They grade the same sentences, to show where they disagree with the first.">
          {#each choices.judges.filter(({ name }) => name !== settings.judge) as { name, description } (name)}
            <Option
              label="Also {split(name).name}"
              {description}
              checked={settings.other_judges.includes(name)}
              onchange={(on) => (settings.other_judges = toggled(settings.other_judges, name, on))}
            />
          {/each}
        </Options>
      {/if}
      <Option
        label="Draw the fidelity curves"
        description="Follows the recommendation as 10%, 20% and so on of each history is removed. It takes longer."
        checked={settings.fidelity}
        onchange={(on) => (settings.fidelity = on)}
      />
    </Disclosure>
  </div>
{/if}

<style>
  .stack {
    gap: 22px;
  }
</style>
