<!-- The plan's [concepts] table. -->
<script lang="ts">
  import type { SettingsProps } from "..";
  import Button from "../../components/Button.svelte";
  import Section from "../../components/Section.svelte";
  import Form from "./Form.svelte";

  let { plan = $bindable(), choices }: SettingsProps = $props();
</script>

<Section
  title="Concepts"
  lead="Does the explanation name the real causes? Sets a concept in a causal graph, and grades each estimate of its effect."
>
  {#snippet actions()}
    {#if plan.concepts}<Button kind="quiet" onclick={() => (plan.concepts = null)}>Remove concepts</Button>{/if}
  {/snippet}
  {#if plan.concepts}
    <Form bind:settings={plan.concepts} choices={choices.concepts} servers={Object.keys(plan.llm)} />
  {:else}
    <div class="card padded row">
      <p class="grow muted">This check is not in the plan.</p>
      <Button onclick={() => (plan.concepts = structuredClone(choices.concepts.blank))}>Add concepts</Button>
    </div>
  {/if}
</Section>
