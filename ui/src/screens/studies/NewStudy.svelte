<script lang="ts">
  import { query } from "../../api";
  import { Loaded, Screen } from "../../components";
  import type { Project } from "../../shell/project.svelte";
  import StudyForm from "./StudyForm.svelte";

  let { project }: { project: Project } = $props();
  const answer = query("Studies", () => ({ project: project.path }));
</script>

<Screen title="New study" layout="form" parent={{ title: "Studies", href: project.link({ screen: "studies" }) }}>
  <Loaded {answer} waiting="Reading the audit">
    {#snippet children(view)}<StudyForm {project} {view} />{/snippet}
  </Loaded>
</Screen>
