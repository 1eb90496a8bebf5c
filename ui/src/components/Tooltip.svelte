<script lang="ts">
  import { tooltip } from "./tip.svelte";

  const GAP = 6;

  /** Below its anchor where there is room, and always inside the window. */
  function place(box: HTMLElement): void {
    if (!tooltip.shown) return;
    const anchor = tooltip.shown.anchor.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = box;
    const left = Math.max(GAP, Math.min(innerWidth - width - GAP, anchor.left + (anchor.width - width) / 2));
    const top = anchor.bottom + height + 2 * GAP < innerHeight ? anchor.bottom + GAP : anchor.top - height - GAP;
    box.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  }
</script>

<svelte:window
  onkeydown={(event) => event.key === "Escape" && (tooltip.shown = null)}
  onwheel={() => (tooltip.shown = null)}
/>

{#if tooltip.shown}
  <div class="floating small" role="tooltip" {@attach place}>{tooltip.shown.text}</div>
{/if}

<style>
  div {
    position: fixed;
    z-index: 30;
    top: 0;
    left: 0;
    max-width: 340px;
    padding: 6px 10px;
    overflow-wrap: anywhere;
    white-space: pre-line;
    pointer-events: none;
  }
</style>
