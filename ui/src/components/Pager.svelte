<!-- A step back and a step on. The children stand between them. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import Button from "./Button.svelte";
  import { ChevronLeft, ChevronRight } from "./icons";

  /** A button's name, whether it leads anywhere, and the key that does the same. */
  type Way = [label: string, open: boolean, key?: string];

  let { back, on, onstep, children }: { back: Way; on: Way; onstep: (by: number) => void; children?: Snippet } =
    $props();
</script>

{#snippet step([label, open, key]: Way, by: number)}
  {const icon = $derived(by < 0 ? ChevronLeft : ChevronRight)}
  <Button kind="quiet" {icon} {label} hint={key && `${label} (${key})`} disabled={!open} onclick={() => onstep(by)} />
{/snippet}

<div class="row gap-2">{@render step(back, -1)}{@render children?.()}{@render step(on, 1)}</div>
