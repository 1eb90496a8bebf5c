<!-- One check's part of the plan form, with the means to add and remove it. -->
<script lang="ts">
  import { include, type Check, type SettingsProps } from ".";
  import Button from "../components/Button.svelte";
  import { Plus } from "../components/icons";
  import Section from "../components/Section.svelte";

  let { check, plan = $bindable(), choices }: SettingsProps & { check: Check } = $props();
  const planned = $derived(Boolean(plan[check.name]));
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
  <check.Settings bind:plan {choices} />
</Section>
