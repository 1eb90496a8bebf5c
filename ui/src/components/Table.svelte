<!-- A table's head. The rows are its children. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import { tip } from "./tip.svelte";

  interface Props {
    label: string;
    /** The columns of words, and after them those of numbers, each perhaps with its meaning. */
    words: string[];
    numbers?: readonly (string | readonly [name: string, meaning: string])[];
    /** A last column, whose heading is only read out. */
    actions?: string;
    class?: string;
    children: Snippet;
  }

  let { label, words, numbers = [], actions, class: classes, children }: Props = $props();
</script>

<table aria-label={label} class={classes}>
  <thead>
    <tr>
      {#each words as name, at (at)}<th scope="col">{name}</th>{/each}
      {#each numbers as column, at (at)}
        {const [name, meaning] = $derived(typeof column === "string" ? [column] : column)}
        <th scope="col" class="number" {@attach tip(meaning)}>{name}</th>
      {/each}
      {#if actions}<th scope="col"><span class="unseen">{actions}</span></th>{/if}
    </tr>
  </thead>
  <tbody>{@render children()}</tbody>
</table>
