<!-- One decision, with what a system said of it. -->
<script lang="ts">
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import { queryStored } from "../../shell/stored";
  import type { CaseViewProps } from "../check";
  import Decision from "./Decision.svelte";

  let { project, query, id }: CaseViewProps = $props();

  const stored = queryStored("ReasonsCase", () => ({ project, case: id, system: query.lens.system ?? null }));
  const system = $derived({
    name: "system",
    options: stored.value?.systems ?? [],
    selected: stored.value?.system ?? "",
  });
</script>

<CaseScreen {project} {query} {id} title="Decision {id}" lenses={[system]} answer={stored}>
  {#snippet children(view)}
    {#key `${view.case}\n${view.system}`}<Decision project={project.path} {view} />{/key}
  {/snippet}
</CaseScreen>
