<!-- A screen: a bar with its title and tools, over a body that scrolls. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    /** The screen that this one lies within. */
    parent?: { title: string; href: string };
    /** A `form` is a narrow column, a `page` a wide one, and `full` has no margins. */
    layout?: "form" | "page" | "full";
    beside?: Snippet;
    tools?: Snippet;
    /** Stays in view at the left of the body. */
    aside?: Snippet;
    footer?: Snippet;
    children: Snippet;
  }

  let { title, parent, layout = "page", beside, tools, aside, footer, children }: Props = $props();

  /** A new screen is announced, and the keyboard starts from its top, unless it is in use elsewhere. */
  function arrive(heading: HTMLElement): void {
    if (document.activeElement === document.body) heading.focus();
  }
</script>

<svelte:head><title>{title} · Whyso</title></svelte:head>

<div class="stack gap-0 grow screen">
  <header class="row wrap bar line-below">
    {#if parent}
      <a class="muted medium" href={parent.href}>{parent.title}</a><span class="muted" aria-hidden="true">/</span>
    {/if}
    <h1 class="clip" tabindex="-1" {@attach arrive}>{title}</h1>
    {@render beside?.()}
    <span class="grow"></span>
    {@render tools?.()}
  </header>
  <div class="middle">
    {@render aside?.()}
    <div class="scroll grow"><div class={["stack centered", layout]}>{@render children()}</div></div>
  </div>
  {@render footer?.()}
</div>

<style>
  .screen {
    min-height: 0;
  }

  header {
    flex: none;
    min-height: 49px;
  }

  h1 {
    max-width: 40%;
    margin-right: 6px;
  }

  a:hover {
    color: var(--ink);
  }

  .middle {
    display: flex;
    flex: 1;
    min-height: 0;
  }

  .form,
  .page {
    gap: 32px;
    padding: 24px 24px 48px;
  }

  .form {
    max-width: 840px;
  }

  .page {
    max-width: 1120px;
  }

  .full {
    gap: 0;
    height: 100%;
  }
</style>
