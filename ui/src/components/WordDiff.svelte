<!-- One of two texts, with the words marked that the other lacks. -->
<script lang="ts">
  import type { Words } from "../api";

  let { words, changed }: { words: Words[]; changed?: boolean } = $props();
</script>

{#each words as { text, differs }, at (at)}{#if differs && changed}<ins>{text}</ins>{:else if differs}<del>
      {text}
    </del>{:else}{text}{/if}{/each}

<style>
  ins,
  del {
    border-radius: 3px;
    background: var(--warn-wash);
    color: var(--warn);
    text-decoration-thickness: 1px;
  }

  ins {
    background: var(--accent-wash);
    color: var(--accent-ink);
    font-weight: 600;
    text-decoration: none;
  }
</style>
