<script lang="ts">
  import type { Snippet } from "svelte";

  let { title, note, tools, children }: { title: string; note?: string; tools?: Snippet; children: Snippet } = $props();
</script>

<section class="stack gap-0 line-above" aria-label={title}>
  <div class="row gap-6 head">
    <h2 class="nowrap">{title}</h2>
    <span class="grow muted figures">{note}</span>
    {@render tools?.()}
  </div>
  {@render children()}
</section>

<style>
  .head {
    flex: none;
    height: 46px;
    padding: 0 12px 0 20px;
  }

  h2 {
    font-size: 13px;
    letter-spacing: 0;
  }
</style>
