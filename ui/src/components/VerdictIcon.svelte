<!-- A verdict as a shape and a name, so that its colour is never the only signal. -->
<script lang="ts">
  import type { Verdict } from "../api";
  import { CircleAlert, CircleCheck, CircleX, Info } from "./icons";

  let { verdict, size = 15 }: { verdict: Verdict; size?: number } = $props();
  const Glyph = $derived({ passed: CircleCheck, warning: CircleAlert, failed: CircleX, neutral: Info }[verdict]);
  const name = $derived({ passed: "Passed", warning: "Warning", failed: "Failed", neutral: "Note" }[verdict]);
</script>

<span class={verdict} role="img" aria-label={name}><Glyph {size} aria-hidden="true" /></span>

<style>
  span {
    display: inline-flex;
    flex: none;
    align-items: center;
    height: 1.5em;
    color: var(--tone);
  }
</style>
