<!-- Stands where content is on its way. It fades in late, so that a quick reply shows no flicker. -->
<script lang="ts">
  let { label, lines = 4 }: { label: string; lines?: number } = $props();
</script>

<div class="stack" role="status" aria-busy="true">
  <p class="muted">{label}</p>
  {#each { length: lines }, line (line)}
    <span style:width="{[92, 78, 85, 60][line % 4]}%"></span>
  {/each}
</div>

<style>
  div {
    animation: appear 0.2s 0.15s backwards;
  }

  span {
    height: 14px;
    border-radius: 4px;
    background: var(--hover);
    animation: pulse 0.9s infinite alternate;
  }

  @keyframes appear {
    from {
      opacity: 0;
    }
  }

  @keyframes pulse {
    to {
      opacity: 0.45;
    }
  }
</style>
