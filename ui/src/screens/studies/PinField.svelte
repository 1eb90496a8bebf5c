<script lang="ts">
  import Field from "../../components/Field.svelte";

  let { pin = $bindable(), hint, problem }: { pin: string; hint: string; problem?: string | null } = $props();
</script>

<Field label="PIN" {hint} {problem}>
  {#snippet children(control)}<input {...control} type="password" autocomplete="off" bind:value={pin} />{/snippet}
</Field>
