<!-- The table behind a plan's [concepts], if it has one, with the settings for reading it. -->
<script lang="ts">
  import type { ConceptsPlan } from "../../api";
  import { Section } from "../../components";
  import FileCard from "../../screens/data/FileCard.svelte";

  let { settings = $bindable() }: { settings: ConceptsPlan } = $props();
  const key = $derived(settings.pairs === null ? "table" : "pairs");
  const path = $derived(settings[key]);
</script>

<Section title="Concepts" lead="For the concept check. The Plan screen shows the graph.">
  {#if path === null}
    <p class="card padded muted">Its texts are written from a causal world, so there is no table to read.</p>
  {:else if /cebab[^/\\]*(\.zip|\d)$/i.test(path)}
    <p class="card padded muted">CEBaB is read as published, from {path}.</p>
  {:else}
    <FileCard
      label={key === "pairs" ? "File of pairs" : "Table to fit the equations to"}
      hint={key === "pairs" ? "A row for each text." : "A column for each node."}
      kind="table"
      bind:path={() => path, (chosen) => (settings[key] = chosen ?? "")}
      bind:options={settings.read}
    />
  {/if}
</Section>
