<script lang="ts">
  import { call } from "../../api";
  import { checks } from "../../checks";
  import { needsRecommender } from "../../checks/planned";
  import { Button, NumberField, saveAs, Section } from "../../components";
  import { Download, Play } from "../../components/icons";
  import { join } from "../../paths";
  import type { Project } from "../../shell/project.svelte";
  import CheckSection from "./CheckSection.svelte";
  import Groups from "./Groups.svelte";
  import Lock from "./Lock.svelte";
  import Outline from "./Outline.svelte";
  import PlanEditor from "./PlanEditor.svelte";
  import RecommenderForm from "./RecommenderForm.svelte";
  import Thresholds from "./Thresholds.svelte";
  import UsersField from "./UsersField.svelte";

  let { project }: { project: Project } = $props();

  const sharers = checks.filter((check) => !check.subject || check.asksRecommender).map(({ name }) => name);

  function write(): Promise<void> {
    const seen = project.view.plan_version;
    return saveAs("Save the plan as", join(project.path, "audit.toml"), async (path) => {
      await call("WritePlan", { project: project.path, seen, path }).finally(() => project.refresh());
      return `Wrote the plan to ${path}.`;
    });
  }
</script>

<PlanEditor {project} title="Plan">
  {#snippet tools()}
    {#if !project.edited && !project.resumable}
      <Button kind="primary" icon={Play} disabled={project.audit.running} onclick={() => project.run()}>
        Run the audit
      </Button>
    {/if}
  {/snippet}
  {#snippet aside()}<Outline {project} />{/snippet}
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
      <CheckSection {check} plan={project.draft} {choices} />
    {/each}

    {#if project.draft.recommender}
      <Section
        title="Recommender"
        lead="For {new Intl.ListFormat('en-GB').format(sharers)}. The Data screen previews these files."
      >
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
        <Button icon={Download} disabled={project.edited} onclick={write}>Save as a file…</Button>
      {/snippet}
      <pre class="card padded subtle">{project.view.plan_toml}</pre>
    </Section>
  {/snippet}
</PlanEditor>
