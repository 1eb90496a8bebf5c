<script lang="ts">
  import type { Fact } from "../../api";

  let { facts }: { facts: Fact[] } = $props();
</script>

<dl class="row wrap">
  {#each facts as { label, value }, at (at)}
    <div>
      <dt class="muted small">{label}</dt>
      <dd class="large medium">{value}</dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    gap: 8px 32px;
  }
</style>
