<script lang="ts">
  import { call } from "../../api/call";
  import { host } from "../../api/host";
  import { query } from "../../api/query.svelte";
  import { checks, needsRecommender } from "../../checks";
  import CheckSection from "../../checks/CheckSection.svelte";
  import Button from "../../components/Button.svelte";
  import { Download, Play } from "../../components/icons";
  import Loaded from "../../components/Loaded.svelte";
  import NumberField from "../../components/NumberField.svelte";
  import Screen from "../../components/Screen.svelte";
  import Section from "../../components/Section.svelte";
  import { join } from "../../paths";
  import { toast } from "../../shell/notices.svelte";
  import type { Project } from "../../shell/project.svelte";
  import { withOwn } from "../narrators/cast";
  import Groups from "./Groups.svelte";
  import Lock from "./Lock.svelte";
  import Outline from "./Outline.svelte";
  import RecommenderForm from "./RecommenderForm.svelte";
  import SaveBar from "./SaveBar.svelte";
  import Thresholds from "./Thresholds.svelte";
  import UsersField from "./UsersField.svelte";

  let { project }: { project: Project } = $props();
  const choices = query("PlanChoices", () => ({}));

  async function write(): Promise<string | void> {
    const [near, seen] = [join(project.path, "audit.toml"), project.view.plan_version];
    const path = await host.choosePath({ kind: "save", title: "Save the plan as", near, extensions: ["toml"] });
    if (!path) return;
    await call("WritePlan", { project: project.path, seen, path }).finally(() => project.refresh());
    return `Wrote the plan to ${path}.`;
  }
</script>

<Screen title="Plan" layout="form">
  {#snippet tools()}
    {#if !project.edited && !project.resumable}
      <Button kind="primary" icon={Play} disabled={project.audit.running} onclick={() => project.run()}>
        Run the audit
      </Button>
    {/if}
  {/snippet}
  {#snippet aside()}<Outline {project} />{/snippet}
  {#snippet footer()}<SaveBar {project} />{/snippet}

  <Loaded answer={choices} waiting="Reading the plan…">
    {#snippet children(choices)}
      <Lock {project} />

      <Section
        title="Sample"
        lead="Who is audited. The seed serves every check, and the same one gives the same results."
      >
        <div class="card padded fields">
          {#if project.draft.recommender}<UsersField bind:users={project.draft.recommender.users} />{/if}
          <NumberField label="Seed" min={0} bind:value={project.draft.seed} />
        </div>
      </Section>

      <Thresholds bind:plan={project.draft} project={project.path} checks={choices.metrics} />
      <Groups bind:plan={project.draft} />

      {#each checks as check (check.name)}
        <CheckSection {check} bind:plan={project.draft} choices={withOwn(choices, project.draft)} />
      {/each}

      {#if project.draft.recommender}
        <Section title="Recommender" lead="For faithfulness and stability. The Data screen previews these files.">
          {#snippet actions()}
            {#if !needsRecommender(project.draft)}
              <Button kind="quiet" onclick={() => (project.draft.recommender = null)}>Remove the recommender</Button>
            {/if}
          {/snippet}
          <RecommenderForm bind:recommender={project.draft.recommender} models={choices.models} />
        </Section>
      {/if}

      <Section
        title="As a file"
        lead={project.edited
          ? "The plan as last saved. Save your changes to see them here."
          : "The same plan, for “whyso audit” on the command line."}
      >
        {#snippet actions()}
          <Button icon={Download} disabled={project.edited} onclick={() => toast.report(write)}>Save as a file…</Button>
        {/snippet}
        <pre class="card padded">{project.view.plan_toml}</pre>
      </Section>
    {/snippet}
  </Loaded>
</Screen>

<style>
  pre {
    background: var(--subtle);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
