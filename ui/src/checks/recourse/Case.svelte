<!-- One refused person: their recourse under each cost model, side by side, and a form to try others. -->
<script lang="ts">
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import { lensOver } from "../../screens/cases/lenses";
  import { queryStored } from "../../shell/stored";
  import type { CaseViewProps } from "../check";
  import Person from "./Person.svelte";

  let { project, query, id }: CaseViewProps = $props();

  const stored = queryStored("RecourseCase", () => ({ project, case: id }));
  const searches = $derived([...new Set(stored.value?.recourses.map(({ search }) => search))]);
  const search = $derived(lensOver("search", searches, query.lens));
  const title = $derived(`${stored.value?.case_label ?? "Case"} ${id}`);
</script>

<CaseScreen {project} {query} {id} {title} lenses={[search]} answer={stored}>
  {#snippet children(view)}
    {#key view.case}<Person project={project.path} {view} search={search.selected} />{/key}
  {/snippet}
</CaseScreen>
