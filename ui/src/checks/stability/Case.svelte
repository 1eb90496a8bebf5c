<!-- One user's explanation under noise. All of it is stored, so it needs no model. -->
<script lang="ts">
  import type { CaseViewProps } from "..";
  import { query as ask } from "../../api/query.svelte";
  import type { LensChoice } from "../../api/types";
  import Empty from "../../components/Empty.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import { capitalised } from "../../format";
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import Trials from "./Trials.svelte";

  let { project, query, id }: CaseViewProps = $props();

  const stored = ask("StabilityCase", () => ({ project: project.path, case: id }), {
    revision: () => project.revision,
  });
  const view = $derived(stored.value);
  const told = $derived(view?.narrators.find(({ narrator }) => narrator === query.lens.narrator) ?? view?.narrators[0]);
  const lenses: LensChoice[] = $derived([
    {
      name: "narrator",
      options: view?.narrators.map(({ narrator }) => narrator) ?? [],
      selected: told?.narrator ?? "",
    },
  ]);
</script>

<CaseScreen {project} {query} {id} {lenses} title={view ? `${view.case_label} ${view.case}` : `Case ${id}`}>
  <Loaded answer={stored} waiting="Reading the case…" lines={10} padded>
    {#snippet children(view)}
      {#if view.target && told}
        {#key view.case}
          <Trials {project} {view} {told} target={view.target} group={query.lens.group} />
        {/key}
      {:else}
        <Empty title="Nothing to explain" text="{capitalised(view.reason ?? 'the model recommended nothing')}." />
      {/if}
    {/snippet}
  </Loaded>
</CaseScreen>
