<!-- What a new study asks, of how many, and in which words. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { Attempt, call, query, type StudiesView, type StudyPreview } from "../../api";
  import {
    allFinished,
    Button,
    Disclosure,
    Failure,
    Loaded,
    NumberField,
    Options,
    Section,
    Select,
    TextField,
  } from "../../components";
  import { capitalised, count, counted } from "../../format";
  import type { Project } from "../../shell/project.svelte";
  import Preview from "./Preview.svelte";

  let { project, view }: { project: Project; view: StudiesView } = $props();
  const { defaults, questions, studies } = untrack(() => view);
  const offered = questions.filter(({ available }) => available);
  const settings = $state({ ...defaults, questions: offered.slice(0, 1).map(({ question }) => question) });
  const taken = (name: string): boolean => studies.some((study) => study.name === name);
  let name = $state(
    Array.from({ length: studies.length + 1 }, (_, at) => `study-${at + 1}`).find((n) => !taken(n)) ?? null,
  );
  let points = $state(10);
  let previewing = $state(false);
  const making = new Attempt<void>();

  const wanted = $derived({ project: project.path, name: name ?? "", settings });
  const preview = query("PreviewStudy", () => ({ ...wanted, margin: points / 100 }), { delay: 250 });
  // The choices stay in view while a combination is refused, so that it can be undone.
  const NONE = { subjects: [], methods: [] };
  let choices = $state.raw<Pick<StudyPreview, "subjects" | "methods">>(NONE);
  $effect(() => void (choices = preview.value ?? untrack(() => choices)));
  /** Questions with the same subjects share their boxes. */
  const abouts = $derived(
    choices.subjects.filter(([, own], at, all) => all.findIndex(([, other]) => `${other}` === `${own}`) === at),
  );

  /** A question is about all of its subjects unless some of them are named. */
  function rated(own: string[]): string[] {
    const named = own.filter((name) => settings.subjects.includes(name));
    return named.length ? named : own;
  }

  function rate(own: string[], ticked: string[]): void {
    const others = abouts.flatMap(([, all]) => rated(all)).filter((name) => !own.includes(name));
    settings.subjects = [...others, ...ticked].filter((name, at, all) => all.indexOf(name) === at);
  }

  function ask(questions: typeof settings.questions): void {
    Object.assign(settings, { questions, subjects: [], method: null });
    choices = NONE;
  }

  async function create(): Promise<void> {
    if (!allFinished()) return;
    await making.run(async () => {
      const made = await call("CreateStudy", $state.snapshot(wanted));
      project.replace({ screen: "study", name: made.name });
    });
  }
</script>

<Section
  title="Questions"
  lead="Each is asked of a random sample of the cases. Raters never learn which system wrote what."
>
  <Options
    label="Ask"
    choices={offered.map(({ question, wording, check }) => ({
      name: question,
      label: wording,
      description: capitalised(check),
    }))}
    bind:value={() => settings.questions, ask}
  />
  {#each abouts.filter(([, own]) => own.length > 1) as [wording, own] (wording)}
    <Options
      label={settings.questions.length > choices.subjects.length || abouts.length > 1
        ? `About, for “${wording}”`
        : "About"}
      hint="Fewer subjects get more items each."
      choices={own.map((name) => ({ name }))}
      bind:value={() => rated(own), (ticked) => rate(own, ticked)}
    />
  {/each}
  {#if choices.methods.length > 1}
    <div class="fields">
      <Select
        label="Sentences about the sets of"
        options={choices.methods.map((method, at) => [at ? method : null, method])}
        bind:value={settings.method}
      />
    </div>
  {/if}
</Section>

<Section title="Size">
  <div class="fields">
    <NumberField label="Items a question" min={1} bind:value={settings.items} />
    <NumberField label="Ratings an item" min={1} bind:value={settings.ratings} />
    <NumberField label="Items a rater" min={1} bind:value={settings.per_rater} />
    <NumberField label="Wanted precision, ± points" min={1} fractional bind:value={points} />
  </div>
  <Loaded answer={preview} waiting="Drawing the sample" lines={2}>
    {#snippet children({ items, raters, precision, notes })}
      <div class="card padded row wrap" role="status" aria-busy={preview.loading}>
        <div class="grow figures">
          <p>
            <strong>{counted(raters, "rater")}</strong> will rate {counted(items, "item")}, which gives each share to
            about <strong>±{count(100 * precision.margin)} points</strong>.
          </p>
          <p class="muted">
            ±{points} takes {counted(precision.items_needed, "item")} a question and
            {counted(precision.raters_needed, "rater")}. A good judge narrows the corrected figures further.
          </p>
          {#each notes as note (note)}<p class="muted">{note}</p>{/each}
        </div>
        {#if precision.items_needed !== settings.items}
          <Button onclick={() => (settings.items = precision.items_needed)}>Use that size</Button>
        {/if}
      </div>
    {/snippet}
  </Loaded>
</Section>

<Section title="Name and wording">
  <TextField
    label="Name"
    hint="For you alone. Letters, digits and hyphens."
    problem={name && taken(name) ? "Another study has that name." : null}
    bind:value={name}
  />
  <Disclosure title="What raters are told, and more settings">
    <TextField label="Title" bind:value={() => settings.title, (title) => (settings.title = title ?? "")} />
    <TextField
      label="Consent text"
      hint="Say who runs the study and how to reach them, as your ethics rules require."
      rows={8}
      bind:value={() => settings.consent, (consent) => (settings.consent = consent ?? "")}
    />
    <div class="fields">
      <NumberField label="Attention checks" min={0} bind:value={settings.attention_checks} />
      <NumberField
        label="Idle minutes"
        hint="Then a slot is given out again."
        min={1}
        bind:value={settings.idle_minutes}
      />
    </div>
  </Disclosure>
  {#if making.error}<Failure error={making.error} />{/if}
  <div class="row">
    <Button kind="primary" disabled={!preview.value || !name || taken(name) || making.busy} onclick={create}>
      Make the study
    </Button>
    <Button disabled={!preview.value} onclick={() => (previewing = true)}>Preview as a rater</Button>
  </div>
</Section>

{#if previewing && preview.value}
  <Preview {settings} screens={preview.value.screens} onclose={() => (previewing = false)} />
{/if}
