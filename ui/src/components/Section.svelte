<script lang="ts">
  import type { Snippet } from "svelte";

  let { title, lead, actions, children }: { title: string; lead?: string; actions?: Snippet; children: Snippet } =
    $props();
  const id = $props.id();
</script>

<section class="stack" aria-labelledby={id} data-section={title}>
  <div class="row">
    <div class="grow">
      <h2 {id} tabindex="-1">{title}</h2>
      {#if lead}<p class="muted prose">{lead}</p>{/if}
    </div>
    {@render actions?.()}
  </div>
  {@render children()}
</section>

<style>
  section {
    scroll-margin-top: 24px;
  }
</style>
