<!-- The plan's [recourse] table. -->
<script lang="ts">
  import type { SettingsProps } from "..";
  import Form from "./Form.svelte";

  let { plan = $bindable(), choices }: SettingsProps = $props();
</script>

{#if plan.recourse}
  <Form bind:settings={plan.recourse} choices={choices.recourse} judges={Object.keys(plan.llm)} />
{/if}
