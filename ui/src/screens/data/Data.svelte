<script lang="ts">
  import { call } from "../../api";
  import { checks } from "../../checks";
  import { setSettings, settingsOf, subjectsOf } from "../../checks/planned";
  import { Button, Empty, Notice, saveAs, Section, WorkStatus } from "../../components";
  import { Database, Download } from "../../components/icons";
  import { join } from "../../paths";
  import type { Project } from "../../shell/project.svelte";
  import Simulated from "../../shell/Simulated.svelte";
  import PlanEditor from "../plan/PlanEditor.svelte";
  import Files from "./Files.svelte";
  import ModelCard from "./ModelCard.svelte";
  import PreflightSection from "./PreflightSection.svelte";

  let { project }: { project: Project } = $props();
  const writing = $derived(project.modelExport);

  function exportModel(): Promise<void> {
    return saveAs("Export the model", join(project.path, `${project.draft.recommender?.model}.onnx`), async (path) => {
      await writing.follow(() => call("ExportModel", { project: project.path, path }));
    });
  }
</script>

<PlanEditor {project} title="Data">
  {#snippet beside()}<Simulated {project} />{/snippet}
  {#snippet children({ models })}
    {#if project.draft.recommender}
      <Section title="Ratings and items" lead="The files as Whyso reads them. They stay where they are.">
        <Files bind:recommender={project.draft.recommender} />
      </Section>

      <Section title="Model" lead="The recommender whose picks are explained.">
        {#snippet actions()}
          {#if models.some(({ name }) => name === project.draft.recommender?.model)}
            {#if project.edited}<span class="muted small">Save the plan first</span>{/if}
            <Button icon={Download} disabled={project.edited || writing.running} onclick={exportModel}>
              Export as ONNX…
            </Button>
          {/if}
        {/snippet}
        <WorkStatus work={writing}>
          {const end = $derived(writing.job?.end)}
          {#if end?.kind === "written"}<Notice verdict="passed" urgent>Wrote {end.files.join(" and ")}.</Notice>{/if}
        </WorkStatus>
        <ModelCard bind:plan={project.draft} {models} />
      </Section>
    {/if}
    {#each checks as check (check.name)}
      {const settings = $derived(settingsOf(project.draft, check))}
      {#if settings}<check.Files
          bind:settings={() => settings, (edited) => setSettings(project.draft, check, edited)}
        />{/if}
    {/each}
    {#if subjectsOf(project.draft).some(({ preflight }) => preflight)}
      <PreflightSection preflight={project.preflight} plan={project.draft} project={project.path} />
    {:else if !subjectsOf(project.draft).length}
      <Empty icon={Database} title="No data yet" text="Add a check to the plan, and its files show here.">
        <Button kind="primary" href={project.link({ screen: "plan" })}>Go to the plan</Button>
      </Empty>
    {/if}
  {/snippet}
</PlanEditor>
