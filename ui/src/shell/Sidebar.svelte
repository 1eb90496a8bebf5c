<script lang="ts">
  import { Button, COMMAND_KEY, tip } from "../components";
  import { ArrowLeft, ArrowRight, Search } from "../components/icons";
  import { count } from "../format";
  import { checkOf, type Place } from "../routes";
  import { palette } from "./commands.svelte";
  import Logo from "./Logo.svelte";
  import { destinations, forCheck } from "./places";
  import type { Project } from "./project.svelte";
  import { router } from "./router.svelte";
  import Simulated from "./Simulated.svelte";
  import ThemeSwitch from "./ThemeSwitch.svelte";

  let { project, place, check }: { project: Project; place: Place; check: string } = $props();

  const links = $derived(destinations(check, place.screen === "case" ? place.query : undefined));
  const notes: Record<string, string | undefined> = $derived.by(() => {
    const cases = project.check(check)?.done;
    return {
      Cases: cases ? count(cases) : undefined,
      Plan: project.edited ? "Unsaved" : project.view.lock ? "Locked" : undefined,
    };
  });
</script>

<nav class="stack scroll" aria-label="Project">
  <div class="stack project">
    <div class="row" {@attach tip(project.path)}>
      <Logo size={22} />
      <strong class="clip">{project.view.name}</strong>
    </div>
    <Simulated {project} />
  </div>
  <div class="row gap-0 ways">
    <Button kind="quiet" icon={ArrowLeft} label="Go back" disabled={!router.hasBack} onclick={() => history.back()} />
    <Button
      kind="quiet"
      icon={ArrowRight}
      label="Go forward"
      disabled={!router.hasForward}
      onclick={() => history.forward()}
    />
    <span class="grow"></span>
    <Button kind="quiet" icon={Search} label="Go to or do" onclick={() => (palette.open = true)}>
      <kbd>{COMMAND_KEY} K</kbd>
    </Button>
  </div>
  <ul class="stack gap-2">
    {#each links as { name, icon: Glyph, to, within = [] } (name)}
      {const here = $derived(
        place.screen === "tool" ? place.name === name : [to.screen, ...within].includes(place.screen),
      )}
      <li>
        <a class="row gap-10 tab" href={project.link(to)} aria-current={here ? "page" : null}>
          <Glyph size={15} aria-hidden="true" />
          <span class="grow">{name}</span>
          {#if notes[name]}<span class="muted small figures">{notes[name]}</span>{/if}
        </a>
      </li>
    {/each}
  </ul>
  {#if project.view.checks.length > 1}
    <div class="checks">
      <p class="muted small">Checks</p>
      <ul class="stack gap-2">
        {#each project.view.checks as { check: name, title } (name)}
          {const here = $derived(name === check && checkOf(place) !== undefined)}
          <li>
            <a class="row gap-10 tab" href={project.link(forCheck(place, name))} aria-current={here ? "true" : null}>
              <span class="dot"></span>{title}
            </a>
          </li>
        {/each}
      </ul>
    </div>
  {/if}
  <div class="row spread foot">
    <Button kind="quiet" href="#/">Projects</Button>
    <ThemeSwitch />
  </div>
</nav>

<style>
  nav {
    gap: 14px;
    padding: 22px 10px 10px;
  }

  .project {
    align-items: start;
    gap: 8px;
    padding: 0 6px;
  }

  .project .row {
    max-width: 100%;
  }

  a {
    height: 30px;
  }

  .checks p {
    padding: 4px 10px;
  }

  .dot {
    margin: 4px;
    border: 1px solid;
    background: none;
  }

  [aria-current] .dot {
    border-color: var(--chart-accent);
    background: var(--chart-accent);
  }

  .ways {
    margin: -4px 0 -8px;
  }

  .foot {
    margin-top: auto;
  }

  @media (width < 720px) {
    nav,
    ul {
      flex-flow: row wrap;
      align-items: center;
    }

    nav {
      padding: 8px;
    }

    ul {
      flex-basis: 100%;
      order: 1;
    }

    .checks {
      display: none;
    }
  }
</style>
