<!-- Sets a concept of one text. The audit's own changes are stored, and any other is worked out afresh. -->
<script lang="ts">
  import { query, type ConceptCase, type ConceptChange } from "../../api";
  import { Loaded, Notice, Section, Select } from "../../components";
  import type { Lens } from "../../routes";
  import Effects from "./Effects.svelte";
  import Graph from "./Graph.svelte";
  import { depths, words } from "./layout";
  import Texts from "./Texts.svelte";

  let { project, view, lens }: { project: string; view: ConceptCase; lens: Lens } = $props();
  const graph = $derived(view.setup.graph);

  let picked = $state.raw<{ concept: string; to: string; edit?: number } | null>(null);
  const wanted = $derived(
    picked ?? (view.changes.find(({ edit }) => edit.concept === lens.concept) ?? view.changes[0])?.edit,
  );
  const stored = $derived(
    view.changes.find(({ edit }) =>
      wanted?.edit === undefined
        ? edit.concept === wanted?.concept && edit.to === wanted.to
        : edit.edit === wanted.edit,
    ),
  );
  const tried = query("ConceptWhatIf", () =>
    wanted && !stored ? { project, case: view.text.case, concept: wanted.concept, to: wanted.to } : null,
  );
  const shown: ConceptChange | null = $derived(stored ?? (tried.loading ? null : tried.value));
  const chosen = $derived(graph.nodes.findIndex(({ name }) => name === wanted?.concept));

  const nameOf = (node: number): string => graph.nodes[node]?.name ?? "";
  const before = (node: number): string | null =>
    node === graph.outcome ? view.text.label : (view.text.concepts[nameOf(node)] ?? null);
  function after(node: number): string | null {
    if (!shown) return node === chosen && wanted ? wanted.to : before(node);
    return node === graph.outcome ? shown.edit.label_after : (shown.edit.concepts_after[nameOf(node)] ?? null);
  }
  const moved = (node: number): boolean =>
    before(node) !== after(node) && before(node) !== null && after(node) !== null;
  const followers = $derived(graph.order.filter((node) => node !== chosen && moved(node)));

  /** The values that a node can be set to, those that the audit tried first. */
  function targets(node: number): string[] {
    const edited = view.changes.filter(({ edit }) => edit.concept === nameOf(node)).map(({ edit }) => edit.to);
    const any = view.simulated && node !== graph.outcome ? (graph.nodes[node]?.values ?? []) : [];
    return [...new Set([...edited, ...any.filter((value) => value !== before(node))])];
  }

  function set(node: number, to = targets(node)[0]): void {
    if (to !== undefined) picked = { concept: nameOf(node), to };
  }
</script>

<div class="stack gap-20 case">
  <div class="card">
    <div class="row wrap bar line-below">
      <Select
        inline
        label="Set"
        options={graph.order.filter((node) => targets(node).length).map((node) => [node, words(nameOf(node))])}
        bind:value={() => chosen, (node) => set(node)}
      />
      <Select
        inline
        label="To"
        options={(graph.nodes[chosen]?.values ?? []).filter((value) => targets(chosen).includes(value))}
        bind:value={() => wanted?.to ?? "", (to) => set(chosen, to)}
      />
      <span class="grow"></span>
      <span class="muted small">In the audit</span>
      {#each view.changes as change (change.edit.edit)}
        <button class="chip small" aria-pressed={change === stored} onclick={() => (picked = change.edit)}>
          {words(change.edit.concept)} → {change.edit.to}
        </button>
      {/each}
    </div>
    <div class="padded">
      <Graph
        {graph}
        {chosen}
        caption={(node) => after(node) ?? "not known"}
        hint={(node) => (moved(node) ? `Was ${before(node)}.` : node === graph.outcome ? "The true outcome." : "")}
        depth={depths(graph, chosen, moved)}
        canChoose={(node) => targets(node).length > 0}
        onchoose={(node) => set(node)}
      />
    </div>
    <p class="muted bar line-above" role="status">
      {#if shown}
        <strong class="ink medium">{words(shown.edit.concept)}</strong> goes from {shown.edit.from} to {shown.edit.to}.
        {#each followers as node (node)}
          <strong class="ink medium">{words(nameOf(node))}</strong> follows, from {before(node)} to {`${after(node)}. `}
        {:else}
          Nothing else changes.
        {/each}
      {/if}
      {view.simulated
        ? "The person is simulated, and their luck is held fixed. The world is a model, and its biases say nothing of real people."
        : "A person made this edit."}
      {#if view.simulated && view.servers.length}Changes outside the audit call {view.servers.join(" and ")}.{/if}
    </p>
  </div>

  <Loaded answer={{ ...tried, value: shown }} waiting="Asking the model and the explainers…" lines={8}>
    {#snippet children(change)}
      <Texts {change} />
      <Section
        title="The model, and each estimate"
        lead="Bars are changes in probability, in points. The tick on each is the true effect."
      >
        {#if view.text.prediction && change.edit.effect}
          <Effects {view} {change} before={view.text.prediction} truth={change.edit.effect} method={lens.method} />
        {:else}
          <Notice>There is no true effect to grade against, as {change.edit.reason}.</Notice>
        {/if}
      </Section>
    {/snippet}
  </Loaded>
</div>
