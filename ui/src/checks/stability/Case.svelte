<!-- One user's explanation under noise. All of it is stored, so it needs no model. -->
<script lang="ts">
  import { Empty } from "../../components";
  import { capitalised } from "../../format";
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import { lensOver } from "../../screens/cases/lenses";
  import { queryStored } from "../../shell/stored";
  import type { CaseViewProps } from "../check";
  import Trials from "./Trials.svelte";

  let { project, query, id }: CaseViewProps = $props();

  let group = $state<string>();
  const stored = queryStored("StabilityCase", () => ({ project, case: id }));
  const view = $derived(stored.value);
  const lens = $derived(lensOver("narrator", view?.narrators.map(({ narrator }) => narrator) ?? [], query.lens));
  const narration = $derived(view?.narrators.find(({ narrator }) => narrator === lens.selected));
  const title = $derived(`${view?.case_label ?? "Case"} ${id}`);
</script>

<CaseScreen {project} {query} {id} {title} lenses={[lens]} {group} answer={stored}>
  {#snippet children(view)}
    {#if view.target && narration}
      {#key view.case}
        <Trials
          {project}
          {view}
          {narration}
          target={view.target}
          group={query.lens.group}
          onshow={(shown) => (group = shown)}
        />
      {/key}
    {:else}
      <Empty title="Nothing to explain" text="{capitalised(view.reason ?? 'the model recommended nothing')}." />
    {/if}
  {/snippet}
</CaseScreen>
