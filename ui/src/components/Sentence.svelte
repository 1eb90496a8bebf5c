<!-- The engine's words, with what stands between backticks set as code. All of it stays text. -->
<script lang="ts">
  let { text }: { text: string } = $props();
</script>

{#each text.split(/`([^`\n]+)`/) as part, at (at)}{#if at % 2}<code>{part}</code>{:else}{part}{/if}{/each}
