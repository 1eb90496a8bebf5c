<script lang="ts">
  import { query } from "../../api/query.svelte";
  import { findingsViews } from "../../checks";
  import Loaded from "../../components/Loaded.svelte";
  import type { Project } from "../../shell/project.svelte";
  import PageView from "./PageView.svelte";

  let { project, check }: { project: Project; check: string } = $props();
  const findings = query("Findings", () => ({ project: project.path, check }), { revision: () => project.revision });
  const View = $derived(findingsViews[check] ?? PageView);
</script>

<Loaded answer={findings} waiting="Summing up the cases…" lines={8}>
  {#snippet children(page)}<View {project} {page} name={{ kind: "findings", check }} />{/snippet}
</Loaded>
