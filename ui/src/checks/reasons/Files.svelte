<script lang="ts">
  import type { ReasonsPlan } from "../../api";
  import { Section } from "../../components";
  import { takenNames } from "./makers";
  import SheetField from "./SheetField.svelte";
  import Shown from "./Shown.svelte";

  let { settings = $bindable() }: { settings: ReasonsPlan } = $props();
</script>

<Section title="What was shown" lead="For the reasons check. The Plan screen has each decision maker’s model.">
  {#each settings as maker, at (at)}
    {const set = (edited: typeof maker): void => void (settings[at] = edited)}
    <div class="card padded stack" role="group" aria-label="Decision maker {at + 1}">
      <Shown bind:maker={() => maker, set} taken={takenNames(settings)} />
      {#each ["texts", "answers", "dictionary"] as const as key (key)}
        {#if maker[key] !== null}<SheetField bind:maker={() => maker, set} {key} />{/if}
      {/each}
    </div>
  {/each}
</Section>
