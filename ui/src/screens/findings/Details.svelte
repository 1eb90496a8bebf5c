<script lang="ts">
  import { checkNamed } from "../../checks/planned";
  import { Loaded } from "../../components";
  import type { Project } from "../../shell/project.svelte";
  import { queryStored } from "../../shell/stored";
  import PageView from "./PageView.svelte";

  let { project, check }: { project: Project; check: string } = $props();
  const findings = queryStored("Findings", () => ({ project, check }));
  const View = $derived(checkNamed(check)?.Findings ?? PageView);
</script>

<Loaded answer={findings} waiting="Summing up the cases…" lines={8}>
  {#snippet children(page)}<View {project} {page} name={{ kind: "findings", check }} />{/snippet}
</Loaded>
