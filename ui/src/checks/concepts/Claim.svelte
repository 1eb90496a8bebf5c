<!-- What one vendor says: an order of factors, and the effects of changes. -->
<script lang="ts">
  import type { ClaimedEffect, ConceptGraph, VendorClaim } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import { Plus, X } from "../../components/icons";
  import NumberField from "../../components/NumberField.svelte";
  import Select from "../../components/Select.svelte";
  import { toggled } from "../toggled";
  import { words } from "./layout";

  let { claim = $bindable(), graph }: { claim: VendorClaim; graph: ConceptGraph } = $props();

  const concepts = $derived(graph.nodes.filter((_, at) => at !== graph.outcome));
  const classes = $derived(graph.nodes[graph.outcome]?.values ?? []);
  const names = $derived([...new Set([...claim.order, ...concepts.map(({ name }) => name)])]);
  const valuesOf = (concept: string): (readonly [string | null, string])[] => [
    [null, "Any"],
    ...(concepts.find(({ name }) => name === concept)?.values ?? []).map((value) => [value, value] as const),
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

<fieldset class="stack order">
  <legend>Order of factors <span class="muted small">Choose them in turn, the most important first.</span></legend>
  <div class="row wrap">
    {#each names as name (name)}
      {const place = $derived(claim.order.indexOf(name))}
      <button
        type="button"
        aria-pressed={place >= 0}
        onclick={() => (claim.order = toggled(claim.order, name, place < 0))}
      >
        {place >= 0 ? `${place + 1}. ` : ""}{words(name)}
      </button>
    {/each}
  </div>
</fieldset>

{#each claim.effects as rule, at (rule)}
  <div class="effect" role="group" aria-label="Effect {at + 1}">
    <Select
      label="Concept"
      options={concepts.map(({ name }) => [name, words(name)])}
      bind:value={() => rule.concept, (concept) => Object.assign(rule, firstChange(concept))}
    />
    <Select label="From" options={valuesOf(rule.concept)} bind:value={rule.from} />
    <Select label="To" options={valuesOf(rule.concept)} bind:value={rule.to} />
    <Button kind="quiet" icon={X} label="Remove effect {at + 1}" onclick={() => claim.effects.splice(at, 1)} />
    <div class="fields">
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
  legend {
    margin-bottom: 6px;
    font-weight: 500;
  }

  legend span {
    margin-left: 6px;
    font-weight: 400;
  }

  .order button {
    padding: 3px 10px;
    border: 1px dashed var(--control);
    border-radius: 99px;
  }

  .order [aria-pressed="true"] {
    border: 1px solid var(--chart-accent);
    background: var(--accent-wash);
    color: var(--accent-ink);
  }

  .effect {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr)) auto;
    align-items: end;
    gap: 10px 16px;
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }

  .fields {
    grid-column: 1 / -1;
    grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
    align-items: end;
  }
</style>
