<script lang="ts">
  import type { RecoursePlan } from "../../api";
  import { Section } from "../../components";
  import FileCard from "../../screens/data/FileCard.svelte";

  let { settings = $bindable() }: { settings: RecoursePlan } = $props();
</script>

<Section title="Table of people" lead="For the recourse check. The Plan screen says what may change.">
  <FileCard
    label="Table file"
    hint="A row for each person."
    kind="table"
    bind:path={() => settings.table, (path) => (settings.table = path ?? "")}
    bind:options={settings.read}
  />
</Section>
