<script lang="ts">
  import type { Snippet } from "svelte";

  import type { Icon } from "./icons";
  import { tip } from "./tip.svelte";

  interface Props {
    kind?: "primary" | "plain" | "quiet";
    icon?: Icon;
    /** Names a button that has only an icon. */
    label?: string;
    hint?: string;
    href?: string;
    submit?: boolean;
    disabled?: boolean;
    onclick?: () => unknown;
    children?: Snippet;
  }

  let { kind = "plain", icon: Glyph, label, hint, href, submit, disabled, onclick, children }: Props = $props();
  const classes = $derived(["button row gap-6 medium nowrap", kind, { raised: kind === "plain", square: !children }]);
</script>

{#snippet content()}
  {#if Glyph}<Glyph size={14} aria-hidden="true" />{/if}
  {@render children?.()}
{/snippet}

{#if href && !disabled}
  <a class={classes} {href} aria-label={label} {@attach tip(hint ?? label)}>{@render content()}</a>
{:else}
  <button
    class={classes}
    type={submit ? "submit" : "button"}
    aria-label={label}
    {disabled}
    onclick={() => onclick?.()}
    {@attach tip(hint ?? label)}
  >
    {@render content()}
  </button>
{/if}

<style>
  .button {
    display: inline-flex;
    flex: none;
    justify-content: center;
    height: 30px;
    padding: 0 11px;
    border-radius: var(--radius);
  }

  .button:not(.raised) {
    border: 1px solid transparent;
  }

  .square {
    width: 30px;
    padding: 0;
  }

  .quiet {
    color: var(--muted);
  }

  .button:hover:not(:disabled, .primary) {
    background: var(--pressed);
    color: var(--ink);
  }

  .primary {
    background: var(--accent);
    color: var(--on-accent);
  }

  .primary:hover:not(:disabled) {
    background: var(--accent-hover);
  }

  .button:disabled {
    opacity: 0.45;
  }
</style>
