<script lang="ts">
  import { call } from "../../api/call";
  import { host } from "../../api/host";
  import { query } from "../../api/query.svelte";
  import ConceptFiles from "../../checks/concepts/Files.svelte";
  import DialogueFiles from "../../checks/dialogue/Files.svelte";
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import Failure from "../../components/Failure.svelte";
  import { Database, Download } from "../../components/icons";
  import Loaded from "../../components/Loaded.svelte";
  import Notice from "../../components/Notice.svelte";
  import Progress from "../../components/Progress.svelte";
  import Screen from "../../components/Screen.svelte";
  import Section from "../../components/Section.svelte";
  import { join } from "../../paths";
  import { toast } from "../../shell/notices.svelte";
  import type { Project } from "../../shell/project.svelte";
  import Simulated from "../../shell/Simulated.svelte";
  import SaveBar from "../plan/SaveBar.svelte";
  import FileCard from "./FileCard.svelte";
  import Files from "./Files.svelte";
  import ModelCard from "./ModelCard.svelte";
  import PreflightSection from "./PreflightSection.svelte";

  let { project }: { project: Project } = $props();
  const choices = query("PlanChoices", () => ({}));
  const writing = $derived(project.modelExport);

  async function exportModel(): Promise<void> {
    const near = join(project.path, `${project.draft.recommender?.model}.onnx`);
    const path = await host.choosePath({ kind: "save", title: "Export the model", near, extensions: ["onnx"] });
    if (path) await writing.follow(() => call("ExportModel", { project: project.path, path }));
  }
</script>

<Screen title="Data" layout="form">
  {#snippet beside()}<Simulated {project} />{/snippet}
  {#snippet footer()}<SaveBar {project} />{/snippet}

  <Loaded answer={choices} waiting="Reading the plan…">
    {#snippet children({ models })}
      {#if project.draft.recommender}
        <Section title="Ratings and items" lead="The files as Whyso reads them. They stay where they are.">
          <Files bind:recommender={project.draft.recommender} />
        </Section>

        <Section title="Model" lead="The recommender whose picks are explained.">
          {#snippet actions()}
            {#if models.some(({ name }) => name === project.draft.recommender?.model)}
              {#if project.edited}<span class="muted small">Save the plan first</span>{/if}
              <Button
                icon={Download}
                disabled={project.edited || writing.running}
                onclick={() => toast.report(exportModel)}
              >
                Export as ONNX…
              </Button>
            {/if}
          {/snippet}
          {#if writing.running}
            <div class="card padded"><Progress work={writing} /></div>
          {:else if writing.error}
            <Failure error={writing.error} dismiss={() => writing.clear()} />
          {:else if writing.job?.end?.kind === "written"}
            <Notice verdict="passed" urgent>Wrote {writing.job.end.files.join(" and ")}.</Notice>
          {/if}
          <ModelCard bind:plan={project.draft} {models} />
        </Section>
      {/if}
      {#if project.draft.recourse}
        {const recourse = $derived(project.draft.recourse)}
        <Section title="Table of people" lead="For the recourse check. The Plan screen says what may change.">
          <FileCard
            label="Table file"
            hint="A row for each person."
            kind="table"
            bind:path={() => recourse.table, (path) => (recourse.table = path ?? "")}
            bind:options={recourse.read}
          />
        </Section>
      {/if}
      {#if project.draft.concepts}<ConceptFiles bind:settings={project.draft.concepts} />{/if}
      {#if project.draft.dialogue}
        <Section
          title="Dialogues"
          lead="For the dialogue check. The Plan screen says who replies in the person’s place."
        >
          <DialogueFiles bind:settings={project.draft.dialogue} />
        </Section>
      {/if}
      {#if project.draft.recommender || project.draft.dialogue || project.draft.recourse}
        <PreflightSection {project} />
      {:else if !project.draft.concepts}
        <Empty icon={Database} title="No data yet" text="Add a check to the plan, and its files show here.">
          <Button kind="primary" href={project.link({ screen: "plan" })}>Go to the plan</Button>
        </Empty>
      {/if}
    {/snippet}
  </Loaded>
</Screen>
