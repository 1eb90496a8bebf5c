<!-- What one vendor says: an order of factors, and the effects of changes. -->
<script lang="ts">
  import type { ClaimedEffect, ConceptGraph, VendorClaim } from "../../api";
  import { Button, NumberField, RemoveButton, Select, type Choices } from "../../components";
  import { Plus } from "../../components/icons";
  import { toggled } from "../../lists";
  import { words } from "./layout";

  let { claim = $bindable(), graph }: { claim: VendorClaim; graph: ConceptGraph } = $props();

  const concepts = $derived(graph.nodes.filter((_, at) => at !== graph.outcome));
  const classes = $derived(graph.nodes[graph.outcome]?.values ?? []);
  const names = $derived([...new Set([...claim.order, ...concepts.map(({ name }) => name)])]);
  const valuesOf = (concept: string): Choices<string | null> => [
    [null, "Any"],
    ...(concepts.find(({ name }) => name === concept)?.values ?? []),
  ];

  /** An effect needs a direction, so it starts with one. */
  function firstChange(concept: string): Omit<ClaimedEffect, "effect"> {
    const [from = null, to = null] = concepts.find(({ name }) => name === concept)?.values ?? [];
    return { concept, from, to };
  }

  function add(): void {
    claim.effects.push({ ...firstChange(concepts[0]?.name ?? ""), effect: { [classes.at(-1) ?? ""]: 0 } });
  }
</script>

<fieldset>
  <legend>Order of factors</legend>
  <p class="muted small">Choose them in turn, the most important first.</p>
  <div class="row wrap spaced">
    {#each names as name (name)}
      {const place = $derived(claim.order.indexOf(name))}
      <button
        type="button"
        class="chip"
        aria-pressed={place >= 0}
        onclick={() => (claim.order = toggled(claim.order, name, place < 0))}
      >
        {place >= 0 ? `${place + 1}. ` : ""}{words(name)}
      </button>
    {/each}
  </div>
</fieldset>

{#each claim.effects as rule, at (rule)}
  <div class="effect divided level" role="group" aria-label="Effect {at + 1}">
    <Select
      label="Concept"
      options={concepts.map(({ name }) => [name, words(name)])}
      bind:value={() => rule.concept, (concept) => Object.assign(rule, firstChange(concept))}
    />
    <Select label="From" options={valuesOf(rule.concept)} bind:value={rule.from} />
    <Select label="To" options={valuesOf(rule.concept)} bind:value={rule.to} />
    <RemoveButton label="Remove effect {at + 1}" onclick={() => claim.effects.splice(at, 1)} />
    <div class="fields roomy span-all level">
      {#each new Set([...classes, ...Object.keys(rule.effect)]) as name (name)}
        <NumberField
          label="Change in “{name}”"
          blank="The rest"
          fractional
          min={-1}
          bind:value={
            () => rule.effect[name] ?? null,
            (size) => (size === null ? delete rule.effect[name] : (rule.effect[name] = size))
          }
        />
      {/each}
    </div>
  </div>
{/each}
<div class="row">
  <Button icon={Plus} onclick={add}>Add an effect</Button>
  <span class="muted small">A change in probability, such as 0.2 for 20 points.</span>
</div>

<style>
  .effect {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr)) auto;
    gap: 10px 16px;
  }
</style>
