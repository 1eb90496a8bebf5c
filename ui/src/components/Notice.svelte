<script lang="ts">
  import type { Snippet } from "svelte";

  import type { Verdict } from "../api";
  import VerdictIcon from "./VerdictIcon.svelte";

  interface Props {
    verdict?: Verdict;
    /** Read out as soon as it appears. */
    urgent?: boolean;
    actions?: Snippet;
    children: Snippet;
  }

  let { verdict = "neutral", urgent, actions, children }: Props = $props();
</script>

<div class={["notice", verdict]} role={urgent ? "alert" : undefined}>
  <VerdictIcon {verdict} />
  <div class="grow row wrap">
    <div class="text">{@render children()}</div>
    {#if actions}<div class="row actions">{@render actions()}</div>{/if}
  </div>
</div>

<style>
  .notice {
    display: flex;
    gap: 9px;
    padding: 9px 12px;
    border-radius: 8px;
    background: var(--wash);
    overflow-wrap: anywhere;
  }

  .text {
    flex: 1 1 260px;
    min-width: 0;
  }

  .actions {
    margin: -3px -4px -3px 0;
  }

  .actions:not(:has(> :global(*))) {
    display: none;
  }
</style>
