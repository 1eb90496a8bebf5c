<!-- One viewer's recommendation. All that is drawn here is stored; `Explorer` adds what needs the model. -->
<script lang="ts">
  import type { LensChoice } from "../../api";
  import { Empty } from "../../components";
  import { capitalised } from "../../format";
  import CaseScreen from "../../screens/cases/CaseScreen.svelte";
  import { queryStored } from "../../shell/stored";
  import type { CaseViewProps } from "../check";
  import Explorer from "./Explorer.svelte";
  import Logged from "./Logged.svelte";

  let { project, query, id }: CaseViewProps = $props();

  const stored = queryStored("FaithfulnessCase", () => ({ project, case: id }));
  const view = $derived(stored.value);
  const removal = $derived(view?.removals.find(({ method }) => method === query.lens.method) ?? view?.removals[0]);
  const logged = $derived(view?.narratives.filter(({ method }) => method === null) ?? []);
  /** Where there is no set to grade a logged sentence against, it still has its grades against the history. */
  const narratives = $derived(
    (view?.narratives ?? [])
      .filter(({ method }) => method === removal?.method)
      .map((own) => {
        const log = own.text === null && logged.find(({ narrator, text }) => narrator === own.narrator && text);
        return log ? { ...log, reason: own.reason } : own;
      }),
  );
  const narrative = $derived(narratives.find(({ narrator }) => narrator === query.lens.narrator) ?? narratives[0]);
  const grade = $derived(narrative?.grades.find(({ judge }) => judge === query.lens.judge) ?? narrative?.grades[0]);

  const lenses: LensChoice[] = $derived([
    { name: "method", options: view?.removals.map(({ method }) => method) ?? [], selected: removal?.method ?? "" },
    { name: "narrator", options: narratives.map(({ narrator }) => narrator), selected: narrative?.narrator ?? "" },
    { name: "judge", options: narrative?.grades.map(({ judge }) => judge) ?? [], selected: grade?.judge ?? "" },
  ]);

  const title = $derived(`${view?.case_label ?? "Case"} ${id}`);
  const look = (method: string): void =>
    project.replace({ screen: "case", query: { ...query, lens: { ...query.lens, method } }, case: id });
</script>

<CaseScreen {project} {query} {id} {lenses} {title} answer={stored}>
  {#snippet children(view)}
    {#if view.target && view.rank !== null && removal}
      {#key `${view.case} ${view.target.id}`}
        <Explorer
          project={project.path}
          {view}
          target={view.target}
          {removal}
          {narratives}
          {narrative}
          {grade}
          {look}
        />
      {/key}
    {:else if logged.length}
      <Logged project={project.path} {view} target={view.target} narratives={logged} />
    {:else}
      <Empty title="Nothing to explain" text="{capitalised(view.reason ?? 'the model recommended nothing')}." />
    {/if}
  {/snippet}
</CaseScreen>
