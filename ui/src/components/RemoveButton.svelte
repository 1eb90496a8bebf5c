<script lang="ts">
  import Button from "./Button.svelte";
  import { X } from "./icons";

  let { label, hint, onclick }: { label: string; hint?: string; onclick: () => unknown } = $props();
</script>

<Button kind="quiet" icon={X} {label} {hint} {onclick} />
