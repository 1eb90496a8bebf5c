<script lang="ts">
  import type { Snippet } from "svelte";

  let { title, note, tools, children }: { title: string; note?: string; tools?: Snippet; children: Snippet } = $props();
</script>

<section aria-label={title}>
  <div class="row head">
    <h2>{title}</h2>
    <span class="grow muted figures">{note}</span>
    {@render tools?.()}
  </div>
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
    border-top: 1px solid var(--line);
  }

  .head {
    flex: none;
    gap: 6px;
    height: 46px;
    padding: 0 12px 0 20px;
  }

  h2 {
    font-size: 13px;
    letter-spacing: 0;
    white-space: nowrap;
  }
</style>
