<script lang="ts">
  import { asError, call, host, query, type ApiError, type Home, type PlanChoices } from "../../api";
  import { checksOf, include, needsRecommender, recommender, settingsOf } from "../../checks/planned";
  import {
    allFinished,
    Button,
    Disclosure,
    Failure,
    Option,
    PathField,
    Screen,
    Section,
    TextField,
    toast,
    WorkStatus,
  } from "../../components";
  import { Download, FileText, Play } from "../../components/icons";
  import { folderName, join, split, unusedName } from "../../paths";
  import { adopt } from "../../shell/project.svelte";
  import Files from "../data/Files.svelte";
  import ModelCard from "../data/ModelCard.svelte";
  import PreflightSection from "../data/PreflightSection.svelte";
  import { namesServers } from "../narrators/narrators";
  import CheckSettings from "../plan/CheckSettings.svelte";
  import UsersField from "../plan/UsersField.svelte";
  import { forgetDraft, type Draft } from "./draft.svelte";
  import FetchDialog from "./FetchDialog.svelte";
  import Subjects from "./Subjects.svelte";

  let { draft, choices, home }: { draft: Draft; choices: PlanChoices; home: Home | null } = $props();
  let offering = $state(false);
  let creating = $state(false);
  let fetching = $state<string | null>(null);
  let refusal = $state.raw<ApiError | null>(null);

  const offered = $derived(checksOf(draft.subject));
  const data = $derived(draft.subject.file?.(draft.plan) ?? "");
  const parent = $derived(draft.folder ?? home?.projects_folder ?? "");
  const neighbours = query("ListFolder", () => (parent ? { path: parent } : null));
  const suggested = $derived(
    unusedName(folderName(split(split(data).folder).name) || "My audit", neighbours.value?.entries ?? []),
  );
  const folder = $derived(join(parent, folderName(draft.name ?? "") || suggested));
  const isRecommender = $derived(draft.subject === recommender);
  const missing = $derived(
    draft.subject.missing(draft.plan) ?? (needsRecommender(draft.plan) ? recommender.missing(draft.plan) : null),
  );
  /** The number of the recommender's first step. */
  const first = $derived(isRecommender ? 1 : 2);

  async function openPlan(): Promise<string | void> {
    const path = await host.choosePath({ kind: "file", title: "Open a plan", extensions: ["toml"] });
    if (!path) return;
    draft.load(await call("ReadPlan", { path }));
    return `The form now holds the plan in ${split(path).name}.`;
  }

  async function fetchSet(name: string): Promise<void> {
    fetching = name;
    const { plan, download } = draft;
    const end = await download.follow(() => call("GetDataSet", { name, folder: null }));
    if (end?.kind !== "fetched") return;
    if (end.plan) return draft.load(await call("ReadPlan", { path: end.plan }));
    if (!plan.recommender) return;
    const read = { interactions: { columns: {} }, items: { columns: {} } };
    Object.assign(plan.recommender, { interactions: end.interactions, items: end.items, read, simulated: false });
  }

  const retry = (): unknown => (fetching ? fetchSet(fetching) : (offering = true));

  async function create(run: boolean): Promise<void> {
    if (!allFinished()) return;
    [creating, refusal] = [true, null];
    try {
      const plan = $state.snapshot(draft.plan);
      // Reads the files and the model first, so that bad input leaves no folder behind.
      // A sound model that can't be audited still gets a project, whose preflight says what is left.
      await call("SummariseData", { plan }).catch((thrown) => {
        if (run || asError(thrown).code !== "unsupported") throw thrown;
      });
      const project = adopt(await call("CreateProject", { folder, plan }));
      forgetDraft();
      if (run) void project.run();
      project.replace(run ? { screen: "findings", check: "" } : { screen: "data" });
    } catch (thrown) {
      refusal = asError(thrown);
    }
    creating = false;
  }
</script>

{#snippet getter()}
  <Button icon={Download} disabled={draft.download.running} onclick={() => (offering = true)}>Get a data set…</Button>
{/snippet}

<Screen title="Start from my files" layout="form" parent={{ title: "Projects", href: "#/" }}>
  {#snippet tools()}
    <Button icon={FileText} onclick={() => toast.report(openPlan)}>Open a plan file…</Button>
  {/snippet}

  <Section title="What is to be audited?" lead="Other checks can join the project later, on its Plan screen.">
    <Subjects bind:value={() => draft.subject, (subject) => draft.turn(subject, choices)} />
  </Section>

  {#if !isRecommender}
    {#each offered as check (check.name)}
      <Section
        title="1. {draft.subject.step}"
        lead="{check.question} {check.how}"
        actions={draft.subject.suits && getter}
      >
        {#if draft.subject.suits}<WorkStatus work={draft.download} {retry} />{/if}
        <CheckSettings {check} plan={draft.plan} {choices} />
      </Section>
    {/each}
  {/if}

  {#if draft.plan.recommender}
    <Section
      title="{first}. Ratings and items"
      lead="Your files stay where they are, on this machine."
      actions={isRecommender ? getter : undefined}
    >
      <WorkStatus work={draft.download} {retry} />
      <Files bind:recommender={draft.plan.recommender} onratings={(preview) => draft.suggest(preview)} />
    </Section>

    <Section title="{first + 1}. Model" lead="The recommender whose picks are to be explained.">
      <ModelCard bind:plan={draft.plan} models={choices.models} />
    </Section>
  {/if}

  {#if isRecommender}
    <Section title="3. Checks">
      {#each offered as check (check.name)}
        <Option
          label={check.title}
          description="{check.question} {check.how}"
          checked={settingsOf(draft.plan, check) !== null}
          onchange={(wanted) => include(draft.plan, check, choices, wanted)}
        />
        {#if settingsOf(draft.plan, check)}
          <div class="settings">
            <Disclosure title="Settings for {check.name}">
              <CheckSettings {check} plan={draft.plan} {choices} />
            </Disclosure>
          </div>
        {/if}
      {/each}
    </Section>
  {:else if draft.subject.lead && !missing}
    <!-- Unasked, it only reads files: it trains no recommender and calls no server. -->
    <PreflightSection
      preflight={draft.preflight}
      plan={draft.plan}
      project={null}
      eager={!draft.plan.recommender && !namesServers(draft.plan)}
    />
  {/if}

  <Section
    title="{draft.plan.recommender ? 4 : 2}. Project"
    lead="A project is a folder that holds the plan and every result."
  >
    <div class="card padded stack">
      <div class="fields">
        <TextField label="Name" placeholder={suggested} bind:value={draft.name} />
        {#if isRecommender && draft.plan.recommender}<UsersField bind:users={draft.plan.recommender.users} />{/if}
      </div>
      <PathField
        label="Keep it in"
        kind="folder"
        hint="The project will be {folder}"
        bind:value={() => parent, (path) => (draft.folder = path)}
      />
    </div>
  </Section>

  {#snippet footer()}
    <div class="subtle line-above">
      <div class="stack centered footer">
        {#if refusal}<Failure error={refusal} dismiss={() => (refusal = null)} />{/if}
        <div class="row">
          <p class="grow muted" role="status">
            {missing
              ? `Choose ${missing} to go on.`
              : creating
                ? "Checking the files…"
                : "The plan can be changed later."}
          </p>
          <Button disabled={missing !== null || creating} onclick={() => create(false)}>Create</Button>
          <Button kind="primary" icon={Play} disabled={missing !== null || creating} onclick={() => create(true)}>
            Create and run
          </Button>
        </div>
      </div>
    </div>
  {/snippet}
</Screen>

{#if offering}<FetchDialog subject={draft.subject} onfetch={fetchSet} onclose={() => (offering = false)} />{/if}

<style>
  .settings {
    margin: -6px 0 0 22px;
  }

  .footer {
    max-width: 840px;
    padding: 10px 24px;
  }
</style>
