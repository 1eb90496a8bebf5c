<!-- A screen's search. The / key leads to it, and Escape empties it. -->
<script lang="ts">
  import { Search } from "./icons";
  import { shortcuts } from "./keys";

  interface Props {
    label: string;
    value: string;
    /** The down arrow leads on to the results. */
    ondown: () => void;
  }

  let { label, value = $bindable(), ondown }: Props = $props();
  let input: HTMLInputElement;

  function summon(): void {
    input.focus();
    input.select();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "ArrowDown") ondown();
    else if (event.key !== "Escape") return;
    else if (value) value = "";
    else input.blur();
    event.preventDefault();
  }
</script>

<svelte:window onkeydown={shortcuts({ "/": summon })} />

<div>
  <Search size={14} aria-hidden="true" />
  <input
    type="search"
    aria-label={label}
    placeholder={label}
    spellcheck="false"
    bind:this={input}
    bind:value
    {onkeydown}
  />
  {#if !value}<kbd aria-hidden="true">/</kbd>{/if}
</div>

<style>
  div {
    position: relative;
    flex: 0 1 260px;
    min-width: 130px;
  }

  div input[type="search"] {
    padding-left: 29px;
  }

  div :global(svg),
  kbd {
    position: absolute;
    top: 50%;
    color: var(--muted);
    translate: 0 -50%;
    pointer-events: none;
  }

  div :global(svg) {
    left: 9px;
  }

  kbd {
    right: 6px;
  }
</style>
