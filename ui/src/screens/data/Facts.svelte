<script lang="ts">
  import type { Fact } from "../../api/types";

  let { facts }: { facts: Fact[] } = $props();
</script>

<dl>
  {#each facts as { label, value }, at (at)}
    <div>
      <dt class="muted small">{label}</dt>
      <dd>{value}</dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 32px;
  }

  dd {
    font-size: 14px;
    font-weight: 550;
  }
</style>
