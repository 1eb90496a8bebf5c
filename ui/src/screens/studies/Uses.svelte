<!-- The ways in which a study's answers go back into the audit. -->
<script lang="ts">
  import { call, type StudyView } from "../../api";
  import { checks } from "../../checks";
  import type { Check } from "../../checks/check";
  import { settingsOf } from "../../checks/planned";
  import { Button, Section, toast } from "../../components";
  import { capitalised } from "../../format";
  import type { Project } from "../../shell/project.svelte";
  import AskModel from "./AskModel.svelte";

  let { project, view, onasked }: { project: Project; view: StudyView; onasked: () => void } = $props();

  async function putInPlan(check: Check, table: string): Promise<string> {
    const settings = settingsOf(project.draft, check);
    if (!settings) return "The plan no longer has that check.";
    check.studyTable?.put(settings, await call("KeepLabels", { project: project.path, study: view.state.name, table }));
    project.go({ screen: "plan" });
    return `The plan now names the study’s ${table}. Run it to use them.`;
  }
</script>

<Section title="Use the answers">
  <ul class="card ruled">
    {#each view.state.simulated ? [] : checks as check (check.name)}
      <check.StudyUses {project} {view} />
      {#if check.studyTable && view.tables.includes(check.studyTable.name)}
        {const { name, use } = $derived(check.studyTable)}
        <li class="row wrap padded">
          <p class="grow"><strong>{capitalised(name)}.</strong> <span class="muted">{use}</span></p>
          <Button disabled={!view.state.counted} onclick={() => toast.report(() => putInPlan(check, name))}>
            Put in the plan
          </Button>
        </li>
      {/if}
    {/each}
    <li class="padded stack"><AskModel {project} {view} {onasked} /></li>
  </ul>
</Section>
