<!-- A check's table as a form, which is empty while the plan has none. -->
<script lang="ts">
  import type { Plan, PlanChoices } from "../../api";
  import type { Check } from "../../checks/check";
  import { fitRecommender, setSettings, settingsOf } from "../../checks/planned";
  import { withOwn } from "../narrators/narrators";

  let { check, plan, choices }: { check: Check; plan: Plan; choices: PlanChoices } = $props();

  const settings = $derived(settingsOf(plan, check));
</script>

{#if settings}
  <check.Settings
    bind:settings={() => settings, (edited) => setSettings(plan, check, edited)}
    {plan}
    choices={withOwn(choices, plan)}
    fitRecommender={() => fitRecommender(plan, choices)}
  />
{/if}
