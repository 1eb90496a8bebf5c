<script lang="ts">
  import { query } from "../../api";
  import { Loaded } from "../../components";
  import { currentDraft } from "./draft.svelte";
  import StartForm from "./StartForm.svelte";

  const choices = query("PlanChoices", () => ({}));
  const home = query("Home", () => ({}));
  let draft = $state.raw<ReturnType<typeof currentDraft> | null>(null);

  $effect(() => {
    if (choices.value) draft = currentDraft(choices.value);
  });
</script>

<main class="card stack gap-0 cropped lifted">
  <Loaded answer={choices} waiting="Getting ready…" padded>
    {#snippet children(choices)}
      {#if draft}<StartForm {draft} {choices} home={home.value} />{/if}
    {/snippet}
  </Loaded>
</main>

<style>
  main {
    position: fixed;
    inset: 8px;
  }
</style>
