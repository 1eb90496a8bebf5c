<script lang="ts">
  import type { DialoguePlan } from "../../api";
  import { Section } from "../../components";
  import FileFields from "./FileFields.svelte";

  let { settings = $bindable() }: { settings: DialoguePlan } = $props();
</script>

<Section title="Dialogues" lead="For the dialogue check. The Plan screen says who replies in the person’s place.">
  <FileFields bind:settings />
</Section>
