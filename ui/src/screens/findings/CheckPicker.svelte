<script lang="ts">
  import { Select } from "../../components";
  import type { Project } from "../../shell/project.svelte";

  let { project, check, onpick }: { project: Project; check: string; onpick: (check: string) => void } = $props();
  const options = $derived(project.view.checks.map(({ check, title }) => [check, title] as const));
</script>

{#if options.length > 1}<Select inline label="Check" {options} bind:value={() => check, onpick} />{/if}
