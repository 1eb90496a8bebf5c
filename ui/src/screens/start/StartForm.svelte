<script lang="ts">
  import { asError, call } from "../../api/call";
  import { host } from "../../api/host";
  import { query } from "../../api/query.svelte";
  import type { ApiError, Home, PlanChoices } from "../../api/types";
  import { checks, include, needsRecommender } from "../../checks";
  import Button from "../../components/Button.svelte";
  import Disclosure from "../../components/Disclosure.svelte";
  import Failure from "../../components/Failure.svelte";
  import { Download, FileText, Play } from "../../components/icons";
  import Option from "../../components/Option.svelte";
  import PathField from "../../components/PathField.svelte";
  import Progress from "../../components/Progress.svelte";
  import Screen from "../../components/Screen.svelte";
  import Section from "../../components/Section.svelte";
  import TextField from "../../components/TextField.svelte";
  import { allFinished } from "../../components/unfinished";
  import { folderName, join, split, unusedName } from "../../paths";
  import { toast } from "../../shell/notices.svelte";
  import { adopt } from "../../shell/project.svelte";
  import Files from "../data/Files.svelte";
  import ModelCard from "../data/ModelCard.svelte";
  import { withOwn } from "../narrators/cast";
  import UsersField from "../plan/UsersField.svelte";
  import { forgetDraft, type Draft } from "./draft.svelte";
  import FetchDialog from "./FetchDialog.svelte";
  import Subjects from "./Subjects.svelte";

  let { draft, choices, home }: { draft: Draft; choices: PlanChoices; home: Home | null } = $props();
  let offering = $state(false);
  let creating = $state(false);
  let fetching = $state<string | null>(null);
  let refusal = $state.raw<ApiError | null>(null);

  const FIRST_STEP: Record<string, string> = {
    recourse: "People and model",
    concepts: "World, model and explainers",
    dialogue: "Dialogues and responders",
  };
  const offered = $derived(checks.filter(({ subject }) => subject === draft.subject));
  const recommends = $derived(draft.subject === "recommender");
  const data = $derived(
    draft.plan.recommender?.interactions ?? draft.plan.recourse?.table ?? draft.plan.dialogue?.dialogues ?? "",
  );
  const parent = $derived(draft.folder ?? home?.projects_folder ?? "");
  const neighbours = query("ListFolder", () => (parent ? { path: parent } : null));
  const suggested = $derived(
    unusedName(folderName(split(split(data).folder).name) || "My audit", neighbours.value?.entries ?? []),
  );
  const folder = $derived(join(parent, folderName(draft.name ?? "") || suggested));
  const missing = $derived.by(() => {
    if (draft.subject === "concepts")
      return (draft.plan.concepts?.pairs ?? draft.plan.concepts?.world) === "" ? "a file" : null;
    if (!data)
      return { recommender: "a ratings file", recourse: "a table", dialogue: "a file of dialogues" }[draft.subject];
    if (recommends && !needsRecommender(draft.plan)) return "a check";
    return !recommends || draft.plan.recommender?.model ? null : "a model";
  });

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

{#snippet download()}
  {#if draft.download.running}
    <div class="card padded"><Progress work={draft.download} /></div>
  {:else if draft.download.error}
    <Failure
      error={draft.download.error}
      retry={() => (fetching ? fetchSet(fetching) : (offering = true))}
      dismiss={() => draft.download.clear()}
    />
  {/if}
{/snippet}

<Screen title="Start from my files" layout="form" parent={{ title: "Projects", href: "#/" }}>
  {#snippet tools()}
    <Button icon={FileText} onclick={() => toast.report(openPlan)}>Open a plan file…</Button>
  {/snippet}

  <Section title="What is to be audited?" lead="Other checks can join the project later, on its Plan screen.">
    <Subjects bind:value={() => draft.subject, (subject) => draft.turn(subject, choices)} />
  </Section>

  {#if draft.plan.recommender}
    <Section title="1. Ratings and items" lead="Your files stay where they are, on this machine." actions={getter}>
      {@render download()}
      <Files bind:recommender={draft.plan.recommender} onratings={(preview) => draft.suggest(preview)} />
    </Section>

    <Section title="2. Model" lead="The recommender whose picks are to be explained.">
      <ModelCard bind:plan={draft.plan} models={choices.models} />
    </Section>

    <Section title="3. Checks">
      {#each offered as check (check.name)}
        <Option
          label={check.title}
          description="{check.question} {check.how}"
          checked={Boolean(draft.plan[check.name])}
          onchange={(wanted) => include(draft.plan, check, choices, wanted)}
        />
        {#if draft.plan[check.name]}
          <div class="settings">
            <Disclosure title="Settings for {check.name}">
              <check.Settings bind:plan={draft.plan} choices={withOwn(choices, draft.plan)} />
            </Disclosure>
          </div>
        {/if}
      {/each}
    </Section>
  {:else}
    {#each offered as check (check.name)}
      <Section
        title="1. {FIRST_STEP[draft.subject]}"
        lead="{check.question} {check.how}"
        actions={check.name === "concepts" ? undefined : getter}
      >
        {@render download()}
        <check.Settings bind:plan={draft.plan} {choices} />
      </Section>
    {/each}
  {/if}

  <Section title="{recommends ? 4 : 2}. Project" lead="A project is a folder that holds the plan and every result.">
    <div class="card padded stack">
      <div class="fields">
        <TextField label="Name" placeholder={suggested} bind:value={draft.name} />
        {#if draft.plan.recommender}<UsersField bind:users={draft.plan.recommender.users} />{/if}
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
    <div class="footer">
      <div class="stack">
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
    border-top: 1px solid var(--line);
    background: var(--subtle);
  }

  .footer > div {
    max-width: 840px;
    margin: 0 auto;
    padding: 10px 24px;
  }
</style>
