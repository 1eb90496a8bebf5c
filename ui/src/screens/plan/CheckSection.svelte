<!-- One check's part of the plan form, with the means to add and remove it. -->
<script lang="ts">
  import type { Plan, PlanChoices } from "../../api";
  import type { Check } from "../../checks/check";
  import { include, settingsOf } from "../../checks/planned";
  import { Button, Section } from "../../components";
  import { Plus } from "../../components/icons";
  import CheckSettings from "./CheckSettings.svelte";

  let { check, plan, choices }: { check: Check; plan: Plan; choices: PlanChoices } = $props();

  const planned = $derived(settingsOf(plan, check) !== null);
</script>

<Section title={check.title} lead="{check.question} {check.how}">
  {#snippet actions()}
    <Button
      kind={planned ? "quiet" : "plain"}
      icon={planned ? undefined : Plus}
      onclick={() => include(plan, check, choices, !planned)}
    >
      {planned ? "Remove" : "Add"}
      {check.name}
    </Button>
  {/snippet}
  <CheckSettings {check} {plan} {choices} />
</Section>
