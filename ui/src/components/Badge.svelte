<script lang="ts">
  import type { Snippet } from "svelte";

  import type { Verdict } from "../api";
  import { tip } from "./tip.svelte";
  import VerdictIcon from "./VerdictIcon.svelte";

  let { verdict = "neutral", hint, children }: { verdict?: Verdict; hint?: string; children: Snippet } = $props();
</script>

<span class={[verdict, "row gap-4 small medium nowrap"]} {@attach tip(hint)}>
  {#if verdict !== "neutral"}<VerdictIcon {verdict} size={12} />{/if}
  {@render children()}
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    height: 20px;
    padding: 0 7px;
    border-radius: 10px;
    background: var(--wash);
    color: var(--tone);
  }

  .neutral {
    background: var(--pressed);
  }
</style>
