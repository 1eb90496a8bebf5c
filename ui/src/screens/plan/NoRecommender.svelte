<script lang="ts">
  import type { Plan } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import { Database } from "../../components/icons";
  import type { Project } from "../../shell/project.svelte";

  let { project, blank }: { project: Project; blank: Plan } = $props();
</script>

<Empty icon={Database} title="No recommender yet" text="This plan names no ratings and no model.">
  <Button kind="primary" onclick={() => (project.draft.recommender = structuredClone(blank.recommender))}>
    Add them
  </Button>
</Empty>
