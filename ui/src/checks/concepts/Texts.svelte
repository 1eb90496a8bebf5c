<!-- A text beside its counterfactual. -->
<script lang="ts">
  import type { ConceptChange } from "../../api/types";
  import Marked from "../Marked.svelte";

  let { change }: { change: ConceptChange } = $props();
  const sides = $derived([
    ["Original", change.before],
    ["Counterfactual", change.after],
  ] as const);
</script>

<div class="card texts">
  {#each sides as [title, words], at (title)}
    <section class="padded" aria-label={title}>
      <h2 class="muted small">{title}</h2>
      {#if words.length}
        <blockquote><Marked {words} changed={at > 0} /></blockquote>
      {:else}
        <p class="muted">There is no text, as {change.edit.reason}.</p>
      {/if}
    </section>
  {/each}
</div>

<style>
  .texts {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }

  section + section {
    border-left: 1px solid var(--line);
  }

  h2 {
    margin-bottom: 4px;
    font-size: 12px;
    font-weight: 400;
    letter-spacing: 0;
  }

  blockquote {
    white-space: pre-wrap;
  }
</style>
