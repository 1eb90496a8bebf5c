<!-- Why a project's edits are not saved yet, if there is a reason. -->
<script lang="ts">
  import { Failure, Notice, Sentence } from "../components";
  import { someOf } from "../format";
  import type { Project } from "./project.svelte";

  let { project }: { project: Project } = $props();
</script>

{#if project.refusal}<Failure error={project.refusal} />{/if}
{#if project.overtaken && project.edited}
  <Notice verdict="warning" urgent>
    The plan was changed elsewhere. Your edits are kept on top of it, and are not saved yet.
    {#if project.overtaken.length}
      Saving puts yours in place of this: <Sentence text={someOf(project.overtaken, 4)} />.
    {/if}
  </Notice>
{/if}
