<!-- A plan's world, as a graph that can be edited. An edit that the engine refuses is not made. -->
<script lang="ts" module>
  import { SvelteMap } from "svelte/reactivity";

  import type { WorldView } from "../../api";

  /** Edits that are not saved yet, by project and by the world that they began from. They outlive the screen. */
  const edits = new SvelteMap<string, WorldView>();
</script>

<script lang="ts">
  import { asError, call, type ApiError, type WorldFile } from "../../api";
  import { Button, Dialog, Failure, Notice, saveAs, TextField, unfinished } from "../../components";
  import { Plus } from "../../components/icons";
  import { amount } from "../../format";
  import { listed } from "../../lists";
  import { router } from "../../shell/router.svelte";
  import { added } from "./editing";
  import Equation from "./Equation.svelte";
  import Graph from "./Graph.svelte";

  let { saved, onsave }: { saved: WorldView; onsave: (path: string) => void } = $props();

  const project = $derived("project" in router.route ? router.route.project : null);
  const key = $derived(JSON.stringify([project, saved.file]));
  const view = $derived(edits.get(key) ?? saved);
  let chosen = $state<string | null>(null);
  let refusal = $state.raw<ApiError | null>(null);
  let adding = $state<{ name: string | null; values: string | null } | null>(null);
  let turn = 0;
  const place = $derived(view.graph.nodes.findIndex(({ name }) => name === chosen));
  const concept = $derived(view.file?.concept[place]);

  async function edit(world: WorldFile): Promise<void> {
    const own = ++turn;
    try {
      const tried = await call("TryWorld", { world });
      if (own !== turn) return;
      edits.set(key, tried);
      refusal = null;
    } catch (thrown) {
      if (own === turn) refusal = asError(thrown);
    }
  }

  function undo(): void {
    edits.delete(key);
    refusal = null;
  }

  function add(): void {
    if (!view.file || !adding?.name) return;
    chosen = adding.name.trim();
    void edit(added(view.file, chosen, listed(adding.values)));
    adding = null;
  }

  async function save(path: string): Promise<string | void> {
    if (!view.file) return;
    await call("SaveWorld", { world: view.file, project, path });
    undo();
    onsave(path);
    return `Wrote the world to ${path}, and put it in the plan.`;
  }

  function caption(node: number): string {
    if (node === view.graph.outcome) return "the outcome";
    const size = view.sensitivity[node] ?? null;
    return size === null ? `${view.graph.nodes[node]?.values.length} values` : `sensitivity ${amount(size, "score")}`;
  }
</script>

<div class="card padded stack">
  <div class="row">
    <p class="grow muted small">
      {#if view.file}
        Choose a concept to edit its causes. Its sensitivity is how far setting it moves the outcome, from 0 to 2.
      {/if}
      {saved.notes.join(" ")}
    </p>
    {#if view.file}<Button icon={Plus} onclick={() => (adding = { name: null, values: null })}>
        Add a concept…
      </Button>{/if}
  </div>
  <Graph
    graph={view.graph}
    {caption}
    hint={(node) => view.graph.nodes[node]?.values.join(", ") ?? ""}
    chosen={place < 0 ? null : place}
    canChoose={() => view.file !== null}
    onchoose={(node) => (chosen = view.graph.nodes[node]?.name ?? null)}
  />
  {#if view.file && concept}
    {#key chosen}<Equation world={view.file} {concept} onedit={edit} />{/key}
  {/if}
  {#if refusal}<Failure error={refusal} dismiss={() => (refusal = null)} />{/if}
  {#if view !== saved}
    <div tabindex="-1" {@attach unfinished}>
      <Notice verdict="warning">
        Save these edits as a world of your own, or undo them, before you save or run the plan.
        {#snippet actions()}
          <Button onclick={undo}>Undo the edits</Button>
          <Button kind="primary" onclick={() => saveAs("Save the world as", "world.toml", save)}>
            Save the world…
          </Button>
        {/snippet}
      </Notice>
    </div>
  {/if}
</div>

{#if adding}
  <Dialog
    title="Add a concept"
    action="Add"
    ready={Boolean(adding.name) && listed(adding.values).length > 1}
    onsubmit={add}
    onclose={() => (adding = null)}
  >
    <TextField label="Name" bind:value={adding.name} />
    <TextField label="Values" hint="Two or more, lowest first, with commas between them." bind:value={adding.values} />
  </Dialog>
{/if}
