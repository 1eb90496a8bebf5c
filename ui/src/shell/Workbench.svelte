<!-- An open project: the sidebar, the state of the audit, and the screen that the address names. -->
<script lang="ts">
  import { checkNamed } from "../checks/planned";
  import { checkOf, type Place } from "../routes";
  import Cases from "../screens/cases/Cases.svelte";
  import Data from "../screens/data/Data.svelte";
  import Findings from "../screens/findings/Findings.svelte";
  import NoResults from "../screens/findings/NoResults.svelte";
  import CostDialog from "../screens/narrators/CostDialog.svelte";
  import Narrators from "../screens/narrators/Narrators.svelte";
  import Plan from "../screens/plan/Plan.svelte";
  import Report from "../screens/report/Report.svelte";
  import NewStudy from "../screens/studies/NewStudy.svelte";
  import Studies from "../screens/studies/Studies.svelte";
  import Study from "../screens/studies/Study.svelte";
  import AuditBar from "./AuditBar.svelte";
  import { keepEdits } from "./drafts";
  import EarlierRun from "./EarlierRun.svelte";
  import { tools } from "./places";
  import type { Project } from "./project.svelte";
  import Sidebar from "./Sidebar.svelte";

  let { project, place }: { project: Project; place: Place } = $props();
  /** The check last looked at stays chosen across screens that have none. */
  let last = "";
  const check = $derived(project.check((last = checkOf(place) ?? last)));
  const isBegun = $derived(project.view.checks.some(({ done }) => done > 0));

  $effect(() => keepEdits(project.path, project.edits));
</script>

<!-- Another tab, or the command line, may have been at work meanwhile. -->
<svelte:window onfocus={() => project.refresh()} />

<div class="workbench tall">
  <Sidebar {project} {place} check={check?.check ?? ""} />
  <main class="card stack gap-0 cropped lifted">
    {#if place.screen === "data"}
      <Data {project} />
    {:else if place.screen === "narrators"}
      <Narrators {project} />
    {:else if place.screen === "tool"}
      {const View = $derived(tools.find(({ name }) => name === place.name)?.View ?? Plan)}
      <View {project} />
    {:else if place.screen === "studies"}
      <Studies {project} />
    {:else if place.screen === "study" && place.name}
      {#key place.name}<Study {project} name={place.name} />{/key}
    {:else if place.screen === "study"}
      <NewStudy {project} />
    {:else if place.screen === "plan"}
      <Plan {project} />
    {:else if place.screen === "report" && isBegun}
      <Report {project} />
    {:else if place.screen === "findings" && !place.check && check && isBegun}
      <Findings {project} {place} {check} />
    {:else if place.screen === "report" || !check || check.done === 0}
      <NoResults {project} title={"query" in place ? "Cases" : place.screen === "report" ? "Report" : "Findings"} />
    {:else if place.screen === "cases"}
      <Cases {project} query={{ ...place.query, check: check.check }} page={place.page} />
    {:else if place.screen === "case"}
      {const CaseView = $derived(checkNamed(check.check)?.Case)}
      <CaseView {project} query={{ ...place.query, check: check.check }} id={place.case} />
    {:else}
      <Findings {project} {place} {check} />
    {/if}
    <EarlierRun {project} />
    <AuditBar {project} />
  </main>
</div>
{#if project.costs}<CostDialog {project} costs={project.costs} />{/if}

<style>
  .workbench {
    display: grid;
    grid-template-rows: minmax(0, 1fr);
    grid-template-columns: 200px minmax(0, 1fr);
  }

  main {
    margin: 8px 8px 8px 0;
  }

  @media (width < 720px) {
    .workbench {
      grid-template-rows: auto minmax(0, 1fr);
      grid-template-columns: minmax(0, 1fr);
    }

    main {
      margin: 0 8px 8px;
    }
  }
</style>
