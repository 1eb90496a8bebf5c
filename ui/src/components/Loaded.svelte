<!-- The three states of a reply: on its way, failed, and here. -->
<script lang="ts" generics="Value">
  import type { Snippet } from "svelte";

  import type { Answer } from "../api";
  import Failure from "./Failure.svelte";
  import Skeleton from "./Skeleton.svelte";

  interface Props {
    answer: Answer<Value>;
    waiting: string;
    lines?: number;
    /** For a place with no margins of its own. */
    padded?: boolean;
    children: Snippet<[Value]>;
  }

  let { answer, waiting, lines, padded, children }: Props = $props();
</script>

{#if answer.value !== null}
  {@render children(answer.value)}
{:else if answer.loading}
  <div class={{ padded }}><Skeleton label={waiting} {lines} /></div>
{:else if answer.error}
  <div class={{ padded }}><Failure error={answer.error} retry={answer.reload} /></div>
{/if}
