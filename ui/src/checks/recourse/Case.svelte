<!-- One refused person: their recourse under each cost model, side by side, and a form to try others. -->
<script lang="ts">
  import type { CaseViewProps } from "..";
  import { query as ask } from "../../api/query.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import Person from "./Person.svelte";

  let { project, query, id }: CaseViewProps = $props();

  const stored = ask("RecourseCase", () => ({ project: project.path, case: id }), { revision: () => project.revision });
  const searches = $derived([...new Set(stored.value?.recourses.map(({ search }) => search))]);
  const search = $derived(searches.find((name) => name === query.lens.search) ?? searches[0] ?? "");
  const title = $derived(`${stored.value?.case_label ?? "Case"} ${id}`);
</script>

<CaseScreen {project} {query} {id} {title} lenses={[{ name: "search", options: searches, selected: search }]}>
  <Loaded answer={stored} waiting="Reading the case…" lines={10} padded>
    {#snippet children(view)}
      {#key view.case}<Person project={project.path} {view} {search} />{/key}
    {/snippet}
  </Loaded>
</CaseScreen>
