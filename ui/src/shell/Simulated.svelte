<script lang="ts">
  import { Badge } from "../components";
  import { FlaskConical } from "../components/icons";
  import type { Project } from "./project.svelte";

  let { project }: { project: Project } = $props();
</script>

{#if project.view.simulated}
  <Badge hint="The people in this project, and their histories, were made by a program. None is real.">
    <FlaskConical size={12} aria-hidden="true" />Simulated people
  </Badge>
{/if}
