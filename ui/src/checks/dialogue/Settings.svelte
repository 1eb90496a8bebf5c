<!-- The plan's [dialogue] table. -->
<script lang="ts">
  import type { SettingsProps } from "..";
  import Button from "../../components/Button.svelte";
  import Section from "../../components/Section.svelte";
  import Form from "./Form.svelte";

  let { plan = $bindable(), choices }: SettingsProps = $props();
</script>

<Section
  title="Dialogue"
  lead="Does it converse like a person? Sets each reply’s strategy beside a human recommender’s."
>
  {#snippet actions()}
    {#if plan.dialogue}<Button kind="quiet" onclick={() => (plan.dialogue = null)}>Remove dialogue</Button>{/if}
  {/snippet}
  {#if plan.dialogue}
    <Form bind:plan bind:settings={plan.dialogue} choices={choices.dialogue} />
  {:else}
    <div class="card padded row">
      <p class="grow muted">This check is not in the plan.</p>
      <Button onclick={() => (plan.dialogue = structuredClone(choices.dialogue.blank))}>Add dialogue</Button>
    </div>
  {/if}
</Section>
