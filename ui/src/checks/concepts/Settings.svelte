<!-- The plan's [concepts] table. -->
<script lang="ts">
  import type { SettingsProps } from "..";
  import Form from "./Form.svelte";

  let { plan = $bindable(), choices }: SettingsProps = $props();
</script>

{#if plan.concepts}
  <Form bind:settings={plan.concepts} choices={choices.concepts} servers={Object.keys(plan.llm)} />
{/if}
