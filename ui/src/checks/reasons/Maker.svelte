<!-- One decision maker: its kind, what was shown of its decisions, its model, and who reads the explanations. -->
<script lang="ts">
  import { tick } from "svelte";

  import { call, query, type MakerPlan, type Plan, type PlanChoices, type SortedFiles } from "../../api";
  import { Button, Chips, Failure, Options } from "../../components";
  import ClassifierFields from "../../screens/data/ClassifierFields.svelte";
  import { Filling } from "../../screens/data/filling.svelte";
  import UsersField from "../../screens/plan/UsersField.svelte";
  import Linked from "./Linked.svelte";
  import Live from "./Live.svelte";
  import { kindOf, KINDS, ofKind, systemOf, type DecisionKind } from "./makers";
  import Reader from "./Reader.svelte";
  import SheetField from "./SheetField.svelte";
  import Shown from "./Shown.svelte";
  import Together from "./Together.svelte";

  interface Props {
    maker: MakerPlan;
    title: string;
    /** The names that a new system can't have. */
    taken: object;
    plan: Plan;
    choices: PlanChoices;
    /** Left out for the only one. */
    onremove?: () => void;
  }

  let { maker = $bindable(), title, taken, plan, choices, onremove }: Props = $props();

  const blank = $derived(choices.reasons.blank);
  const kind = $derived(kindOf(maker));
  const header = query("ReasonsColumns", () => (maker.table ? { path: maker.table, options: maker.read } : null));
  const columns = $derived(maker.columns.length ? maker.columns : (header.value ?? []));
  const AUDITED = { recommendation: "Users", refusal: "People", recorded: "Prompts", live: "Prompts" };

  /** What was entered under each kind, so that a look at another loses nothing. */
  const earlier: Partial<Record<DecisionKind, MakerPlan>> = {};

  function turn(to: DecisionKind): void {
    earlier[kind] = $state.snapshot(maker);
    maker = earlier[to] ?? ofKind(blank, to);
  }

  const filling = new Filling<MakerPlan>(
    () => (kind === "refusal" ? { keys: maker, blank } : null),
    (maker) => call("SuggestReasons", { maker }),
  );

  async function take({ shown, ...files }: SortedFiles): Promise<void> {
    if (kind !== "refusal") turn("refusal");
    await tick();
    Object.assign(maker, Object.fromEntries(Object.entries(files).filter(([, path]) => path)));
    for (const path of shown.filter((path) => !Object.values(maker.shown).includes(path))) {
      maker.shown[systemOf(path, taken)] = path;
    }
    await filling.run();
    await tick();
    filling.shownIn?.scrollIntoView({ block: "center" });
  }
</script>

<div class="card ruled" role="group" aria-label={title}>
  {#if onremove}
    <div class="row title subtle">
      <h3 class="grow">{title}</h3>
      <Button kind="quiet" onclick={onremove}>Remove<span class="unseen"> {title.toLowerCase()}</span></Button>
    </div>
  {/if}
  {#if kind === "refusal" || (kind === "recommendation" && !Object.keys(maker.shown).length)}
    <Together onsorted={take} />
  {/if}
  <div class="padded kinds">
    <Options
      label="What is explained"
      choices={Object.entries(KINDS).map(([name, words]) => ({ name, ...words }))}
      bind:value={() => kind, turn}
    />
  </div>
  {#if kind !== "live"}<div class="padded stack"><Shown bind:maker {taken} onfile={() => filling.run()} /></div>{/if}
  {#if kind !== "recommendation"}
    <div class="padded stack">
      {#if kind === "refusal"}
        <ClassifierFields bind:settings={maker} {blank} {columns} {filling}>
          {#snippet rare()}<Linked bind:linked={maker.linked} />{/snippet}
        </ClassifierFields>
      {:else if kind === "recorded"}
        <SheetField bind:maker key="texts" />
        <SheetField bind:maker key="answers" />
      {:else}
        <Live bind:maker {plan} {choices} {columns} />
      {/if}
      {#if header.error}<Failure error={header.error} retry={header.reload} />{/if}
      {#if columns.length}
        <Chips
          label="Protected columns"
          hint="Findings are also given for each of their groups."
          names={columns.filter((name) => ![maker.id, maker.logged, maker.outcome].includes(name))}
          bind:value={maker.protected}
        />
      {/if}
    </div>
  {/if}
  {#if kind === "live"}<div class="padded stack"><Shown bind:maker {taken} /></div>{/if}
  <div class="padded stack">
    {#if kind !== "recommendation"}<SheetField bind:maker key="dictionary" />{/if}
    <Reader bind:maker {plan} {choices} />
    <div class="fields roomy"><UsersField label="{AUDITED[kind]} to test" all="All" bind:users={maker.sample} /></div>
  </div>
</div>

<style>
  .title {
    padding: 5px 8px 5px 16px;
    border-radius: var(--radius-large) var(--radius-large) 0 0;
  }

  .kinds :global(.fields) {
    --field: 280px;
  }
</style>
