<!-- A text beside its counterfactual. -->
<script lang="ts">
  import type { ConceptChange } from "../../api";
  import { WordDiff } from "../../components";

  let { change }: { change: ConceptChange } = $props();
  const sides = $derived([
    ["Original", change.before],
    ["Counterfactual", change.after],
  ] as const);
</script>

<div class="card tiles gap-0">
  {#each sides as [title, words], at (title)}
    <section class={["padded", at > 0 && "line-left"]} aria-label={title}>
      <h2 class="caption">{title}</h2>
      {#if words.length}
        <blockquote><WordDiff {words} changed={at > 0} /></blockquote>
      {:else}
        <p class="muted">There is no text, as {change.edit.reason}.</p>
      {/if}
    </section>
  {/each}
</div>
