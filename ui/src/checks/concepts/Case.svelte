<!-- One test text: its causal graph, a change, and what the model and the explainers make of that. -->
<script lang="ts">
  import type { CaseViewProps } from "..";
  import { query as ask } from "../../api/query.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import Explorer from "./Explorer.svelte";

  let { project, query, id }: CaseViewProps = $props();

  const stored = ask("ConceptCase", () => ({ project: project.path, case: id }), { revision: () => project.revision });
</script>

<CaseScreen {project} {query} {id} title="{stored.value?.case_label ?? 'Text'} {id}" lenses={[]}>
  <Loaded answer={stored} waiting="Reading the text…" lines={10} padded>
    {#snippet children(view)}
      {#key view.text.case}<Explorer project={project.path} {view} lens={query.lens} />{/key}
    {/snippet}
  </Loaded>
</CaseScreen>
