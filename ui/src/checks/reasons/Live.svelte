<!-- A language model that is asked live: its prompts, and how it is asked. -->
<script lang="ts">
  import type { MakerPlan, Plan, PlanChoices } from "../../api";
  import { Chips, Disclosure, NumberField, PathField, Segments, Select, TextField } from "../../components";
  import { listed } from "../../lists";
  import ReadSettings from "../../screens/data/ReadSettings.svelte";
  import Drafting from "./Drafting.svelte";
  import Linked from "./Linked.svelte";
  import ModelChoice from "./ModelChoice.svelte";
  import SheetField from "./SheetField.svelte";

  interface Props {
    maker: MakerPlan;
    plan: Plan;
    choices: PlanChoices;
    /** Those of the table that fills the template. */
    columns: string[];
  }

  let { maker = $bindable(), plan, choices, columns }: Props = $props();

  const isTemplate = $derived(maker.template !== null);
  const usualSamples = $derived(plan.llm[maker.llm ?? ""]?.temperature === 0 ? "Once, at temperature 0" : "10");
  /** The keys of the other source of prompts, so that a look at it loses nothing. */
  let aside: Partial<MakerPlan> | undefined;

  function turn(toTemplate: boolean): void {
    const { template, table, texts, id, ignore, linked, protected: guarded, groups } = $state.snapshot(maker);
    const none = {
      template: null,
      table: null,
      texts: null,
      id: null,
      ignore: [],
      linked: [],
      protected: [],
      groups: [],
    };
    Object.assign(maker, aside ?? { ...none, ...(toTemplate ? { template: "", table: "" } : { texts: "" }) });
    aside = { template, table, texts, id, ignore, linked, protected: guarded, groups };
  }
</script>

<ModelChoice
  label="Language model"
  hint="The one that decides. Its own reasons are tested under its name."
  others={maker.llm ? [] : [["", "Choose one"]]}
  {plan}
  {choices}
  bind:value={maker.llm}
/>
<Segments
  label="Where the prompts come from"
  options={[
    [true, "A template and a table"],
    [false, "Prompts with their edits"],
  ]}
  bind:value={() => isTemplate, turn}
/>
{#if isTemplate}
  <PathField
    label="Template"
    hint={"A text file with the production prompt. Each column’s name in braces, as in {income}, is a factor."}
    bind:value={() => maker.template, (path) => (maker.template = path ?? "")}
  />
  <div class="stack gap-4">
    <PathField
      label="Table that fills it"
      hint={maker.table ? undefined : "A row for each prompt. A factor is undone with the value of another row."}
      bind:value={() => maker.table, (path) => (maker.table = path ?? "")}
    />
    {#if maker.table}
      <Disclosure title="Correct how it is read">
        <ReadSettings path={maker.table} kind="table" report={undefined} bind:options={maker.read} />
      </Disclosure>
    {/if}
  </div>
{:else}
  <SheetField bind:maker key="texts" />
  {#if maker.texts}<Drafting bind:texts={maker.texts} {plan} {choices} />{/if}
{/if}
<TextField
  lazy
  label="Answers that it may give"
  hint="Two or more, with commas between them."
  placeholder="approve, deny"
  bind:value={() => maker.options.join(", "), (text) => (maker.options = listed(text))}
/>
<div class="fields roomy">
  <NumberField
    label="Times that each prompt is asked"
    hint="Asking more often lowers the floor of chance."
    blank={usualSamples}
    min={1}
    bind:value={maker.samples}
  />
  {#if isTemplate}
    <NumberField label="Edits of each factor" hint="Each is from another row." min={1} bind:value={maker.edits} />
    <Select label="Id column" options={[[null, "None: go by row"], ...columns]} bind:value={maker.id} />
  {/if}
</div>
<Disclosure title="System prompt, second turn and limits">
  <TextField label="System prompt" hint="As in production." rows={3} bind:value={maker.system_prompt} />
  <TextField
    label="Second turn"
    hint="Asks for the reasons, if the reply itself gives none."
    placeholder="Why? Name what decided it."
    bind:value={maker.why}
  />
  <div class="fields roomy"><NumberField label="Longest reply, in tokens" min={1} bind:value={maker.max_tokens} /></div>
  {#if columns.length}
    <Chips
      label="Columns that are no factors"
      hint="They are never edited."
      names={columns}
      bind:value={maker.ignore}
    />
    <Linked bind:linked={maker.linked} />
  {/if}
</Disclosure>
