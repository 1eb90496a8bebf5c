<!-- One test text: its causal graph, a change, and what the model and the explainers make of that. -->
<script lang="ts">
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import { queryStored } from "../../shell/stored";
  import type { CaseViewProps } from "../check";
  import Explorer from "./Explorer.svelte";

  let { project, query, id }: CaseViewProps = $props();

  const stored = queryStored("ConceptCase", () => ({ project, case: id }));
  const title = $derived(`${stored.value?.case_label ?? "Text"} ${id}`);
</script>

<CaseScreen {project} {query} {id} {title} answer={stored} waiting="Reading the text…">
  {#snippet children(view)}
    {#key view.text.case}<Explorer project={project.path} {view} lens={query.lens} />{/key}
  {/snippet}
</CaseScreen>
