<!-- One node of a world: its causes with their weights, and its noise. -->
<script lang="ts">
  import type { ConceptFile, WorldFile } from "../../api";
  import { Button, NumberField, RemoveButton, Select } from "../../components";
  import { causeOf, removed, withArrow, withConcept, withoutArrow } from "./editing";
  import { words } from "./layout";

  let { world, concept, onedit }: { world: WorldFile; concept: ConceptFile; onedit: (world: WorldFile) => void } =
    $props();

  const causes = $derived([...new Set(Object.keys(concept.weights).map(causeOf))]);
  const others = $derived(world.concept.filter(({ name }) => name !== concept.name && !causes.includes(name)));
  const change = (fields: Partial<ConceptFile>): void => onedit(withConcept(world, concept.name, fields));
  /** Counts the picks, so that the list starts afresh after one that was refused. */
  let picks = $state(0);

  function add(cause: string | null): void {
    if (cause !== null) onedit(withArrow(world, cause, concept));
    picks++;
  }
</script>

<section class="stack" aria-label="Equation of {words(concept.name)}">
  <div class="row">
    <p class="grow"><strong>{words(concept.name)}</strong> <span class="muted">{concept.values.join(" < ")}</span></p>
    {#if concept.name !== world.outcome}
      <Button kind="quiet" onclick={() => onedit(removed(world, concept.name))}>Remove this concept</Button>
    {/if}
  </div>
  <div class="fields">
    {#each Object.entries(concept.weights) as [key, weight] (key)}
      <div class="row level gap-2">
        <NumberField
          label="Weight of {words(key)}"
          fractional
          bind:value={() => weight ?? 0, (value) => change({ weights: { ...concept.weights, [key]: value } })}
        />
        <RemoveButton
          label="Remove the arrow from {words(causeOf(key))}"
          onclick={() => onedit(withoutArrow(world, causeOf(key), concept))}
        />
      </div>
    {/each}
    {#key picks}
      <Select
        label="Add a cause"
        options={[[null, "Choose…"], ...others.map(({ name }) => [name, words(name)] as const)]}
        bind:value={() => null, add}
      />
    {/key}
  </div>
  <div class="fields">
    <NumberField
      label="Intercept"
      fractional
      bind:value={() => concept.intercept, (intercept) => change({ intercept })}
    />
    <NumberField
      label="Noise"
      blank="The usual"
      fractional
      min={0}
      bind:value={() => concept.noise, (noise) => change({ noise })}
    />
  </div>
</section>
