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

<div class="screen">
  <header class="row wrap">
    {#if parent}
      <a class="muted" href={parent.href}>{parent.title}</a><span class="muted" aria-hidden="true">/</span>
    {/if}
    <h1 class="clip" tabindex="-1" {@attach arrive}>{title}</h1>
    {@render beside?.()}
    <span class="grow"></span>
    {@render tools?.()}
  </header>
  <div class="middle">
    {@render aside?.()}
    <div class="scroll grow"><div class={layout}>{@render children()}</div></div>
  </div>
  {@render footer?.()}
</div>

<style>
  .screen {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  header {
    flex: none;
    min-height: 49px;
    padding: 9px 12px 9px 20px;
    border-bottom: 1px solid var(--line);
  }

  h1 {
    max-width: 40%;
    margin-right: 6px;
  }

  a {
    font-weight: 500;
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
    display: flex;
    flex-direction: column;
    gap: 32px;
    margin: 0 auto;
    padding: 24px 24px 48px;
  }

  .form {
    max-width: 840px;
  }

  .page {
    max-width: 1120px;
  }

  .full {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
</style>
