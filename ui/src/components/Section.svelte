<script lang="ts">
  import type { Snippet } from "svelte";

  let { title, lead, actions, children }: { title: string; lead?: string; actions?: Snippet; children: Snippet } =
    $props();
  const id = $props.id();
</script>

<section class="stack" aria-labelledby={id}>
  <div class="row">
    <div class="grow">
      <h2 {id}>{title}</h2>
      {#if lead}<p class="muted prose">{lead}</p>{/if}
    </div>
    {@render actions?.()}
  </div>
  {@render children()}
</section>
