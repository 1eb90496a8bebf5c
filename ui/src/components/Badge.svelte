<script lang="ts">
  import type { Snippet } from "svelte";

  import type { Verdict } from "../api/types";
  import { tip } from "./tip.svelte";
  import VerdictIcon from "./VerdictIcon.svelte";

  let { verdict = "neutral", hint, children }: { verdict?: Verdict; hint?: string; children: Snippet } = $props();
</script>

<span class={verdict} {@attach tip(hint)}>
  {#if verdict !== "neutral"}<VerdictIcon {verdict} size={12} />{/if}
  {@render children()}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: 20px;
    padding: 0 7px;
    border-radius: 10px;
    background: var(--wash);
    color: var(--tone);
    font-size: 12px;
    font-weight: 500;
    white-space: nowrap;
  }

  .neutral {
    background: var(--pressed);
  }
</style>
