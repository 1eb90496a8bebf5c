<!-- The fields of a plan's [concepts] table. -->
<script lang="ts">
  import { query, type ConceptsPlan } from "../../api";
  import { Loaded, NumberField, PathField, Select, TextField } from "../../components";
  import FileCard from "../../screens/data/FileCard.svelte";
  import type { SettingsProps } from "../check";
  import Claims from "./Claims.svelte";
  import Models from "./Models.svelte";
  import World from "./World.svelte";

  let { settings = $bindable(), plan, choices: all }: SettingsProps<ConceptsPlan> = $props();

  const choices = $derived(all.concepts);
  const servers = $derived(Object.keys(plan.llm));

  const [FILE, PAIRS] = ["/file", "/pairs"];
  const builtIn = $derived(choices.worlds.find(({ name }) => settings.world === null || name === settings.world));
  const source = $derived(settings.pairs !== null ? PAIRS : (builtIn?.name ?? FILE));
  const isGraph = $derived(source === FILE && Boolean(settings.world) && !settings.world?.endsWith(".toml"));
  let saves = $state(0);
  const view = query(
    "ConceptWorld",
    () => {
      const { world, table, outcome, pairs, read } = settings;
      if ((pairs ?? world) === "") return null;
      const plan = { ...choices.blank, world, table, outcome, pairs, read };
      if (pairs === null) return { plan };
      // How many of the pairs are tested depends on what has to be trained.
      const { model, other_models, fine_tune } = settings;
      return { plan: { ...plan, model, other_models: [...other_models], fine_tune } };
    },
    { revision: () => saves },
  );

  function use(world: string | null, pairs: string | null = null): void {
    Object.assign(settings, { world, pairs, table: null, outcome: null });
    if (pairs !== null) settings.renderer = choices.blank.renderer;
  }

  function saved(path: string): void {
    use(path);
    saves++;
  }
</script>

<div class="card padded stack">
  <Select
    label="Where the truth comes from"
    hint={source === builtIn?.name
      ? "The biases in the built-in worlds were planted. Draw no conclusion about real people from them."
      : undefined}
    options={[
      ...choices.worlds.map(({ name, description }) => [name, `${description} (${name})`] as const),
      [FILE, "My own world or graph"],
      [PAIRS, "Real texts and edits of them"],
    ]}
    bind:value={() => source, (to) => (to === PAIRS ? use(null, "") : use(to === FILE ? "" : to))}
  />
  {#if source === PAIRS}
    <FileCard
      bare
      kind="table"
      previewed={/\.(csv|tsv|txt|jsonl?|xlsx|ods|parquet|gz)$/i.test(settings.pairs ?? "")}
      label="File of pairs"
      hint="CEBaB’s zip file, or a table with original_id, text, label and a column for each concept."
      bind:path={() => settings.pairs, (path) => (settings.pairs = path ?? "")}
      bind:options={settings.read}
    />
  {:else if source === FILE}
    <PathField
      label="World file"
      hint="A world in TOML, or a graph in DAGitty or DOT."
      bind:value={() => settings.world, (path) => use(path ?? "")}
    />
  {/if}
  {#if isGraph}
    <FileCard
      bare
      kind="table"
      label="Table to fit the equations to"
      hint="A column for each node."
      bind:path={settings.table}
      bind:options={settings.read}
    />
  {/if}
  <div class="fields">
    <NumberField label="Test texts" blank={source === PAIRS ? "All" : "350"} min={1} bind:value={settings.texts} />
    <NumberField
      label="Texts for explainers"
      blank={source === PAIRS ? "All" : "500"}
      min={3}
      bind:value={settings.pool}
    />
    <NumberField
      label="Texts for training"
      blank={source === PAIRS ? "All" : "1,500"}
      min={3}
      bind:value={settings.training}
    />
    {#if source !== PAIRS}<NumberField label="Changes to each text" min={1} bind:value={settings.changes} />{/if}
    {#if isGraph}<TextField lazy label="Outcome" placeholder="As in the graph" bind:value={settings.outcome} />{/if}
    {#if source !== PAIRS && servers.length}
      <Select label="Texts written by" options={[choices.blank.renderer, ...servers]} bind:value={settings.renderer} />
    {/if}
  </div>
</div>

<Loaded answer={view} waiting="Reading the graph…">
  {#snippet children(world)}<World saved={world} onsave={saved} />{/snippet}
</Loaded>
<Models bind:settings {choices} {servers} />
{#if view.value}<Claims bind:claims={settings.claims} graph={view.value.graph} />{/if}
