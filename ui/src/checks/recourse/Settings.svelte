<!-- The plan's [recourse] table. -->
<script lang="ts">
  import type { SettingsProps } from "..";
  import Button from "../../components/Button.svelte";
  import Section from "../../components/Section.svelte";
  import Form from "./Form.svelte";

  let { plan = $bindable(), choices }: SettingsProps = $props();
</script>

<Section title="Recourse" lead="Can a person act on it? Finds the least costly change that turns a refusal around.">
  {#snippet actions()}
    {#if plan.recourse}<Button kind="quiet" onclick={() => (plan.recourse = null)}>Remove recourse</Button>{/if}
  {/snippet}
  {#if plan.recourse}
    <Form bind:settings={plan.recourse} choices={choices.recourse} judges={Object.keys(plan.llm)} />
  {:else}
    <div class="card padded row">
      <p class="grow muted">This check is not in the plan.</p>
      <Button onclick={() => (plan.recourse = structuredClone(choices.recourse.blank))}>Add recourse</Button>
    </div>
  {/if}
</Section>
