<!-- The plan's [dialogue] table. -->
<script lang="ts">
  import type { SettingsProps } from "..";
  import Form from "./Form.svelte";

  let { plan = $bindable(), choices }: SettingsProps = $props();
</script>

{#if plan.dialogue}
  <Form bind:plan bind:settings={plan.dialogue} choices={choices.dialogue} />
{/if}
