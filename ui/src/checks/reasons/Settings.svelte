<!-- A plan's [[reasons]] tables, one for each decision maker. -->
<script lang="ts">
  import type { MakerPlan, ReasonsPlan } from "../../api";
  import { Button } from "../../components";
  import { Plus } from "../../components/icons";
  import type { SettingsProps } from "../check";
  import Maker from "./Maker.svelte";
  import { ofKind, takenNames } from "./makers";

  let { settings = $bindable(), plan, choices, fitRecommender }: SettingsProps<ReasonsPlan> = $props();

  /** Puts these in the place of the one at `at`. */
  function replace(at: number, ...makers: MakerPlan[]): void {
    settings = settings.toSpliced(at, 1, ...makers);
    fitRecommender();
  }
</script>

{#each settings as maker, at (`${at} of ${settings.length}`)}
  <Maker
    bind:maker={() => maker, (other) => replace(at, other)}
    title="Decision maker {at + 1}"
    taken={takenNames(settings)}
    {plan}
    {choices}
    onremove={settings.length > 1 ? () => replace(at) : undefined}
  />
{/each}
<div>
  <Button icon={Plus} onclick={() => replace(settings.length, ofKind(choices.reasons.blank, "refusal"))}>
    Add another decision maker
  </Button>
</div>
