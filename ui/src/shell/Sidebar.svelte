<script lang="ts">
  import Button from "../components/Button.svelte";
  import {
    ChartNoAxesColumn,
    Database,
    FileText,
    List,
    MessageSquareQuote,
    Scale,
    SlidersHorizontal,
    Users,
  } from "../components/icons";
  import { tip } from "../components/tip.svelte";
  import { count } from "../format";
  import { allCases, type Place } from "../routes";
  import Logo from "./Logo.svelte";
  import type { Project } from "./project.svelte";
  import Simulated from "./Simulated.svelte";
  import ThemeSwitch from "./ThemeSwitch.svelte";

  let { project, place, check }: { project: Project; place: Place; check: string } = $props();

  const FINDINGS_TABS = ["verdicts", "compare", "runs", "reviews"];
  const cases = $derived(project.check(check)?.done);
  const query = $derived(place.screen === "case" ? place.query : allCases(check));
  const links = $derived([
    { name: "Findings", icon: ChartNoAxesColumn, to: { screen: "findings", check }, also: FINDINGS_TABS },
    { name: "Cases", icon: List, to: { screen: "cases", query, page: 0 }, also: ["case"], note: cases && count(cases) },
    { name: "Data", icon: Database, to: { screen: "data" } },
    { name: "Narrators", icon: MessageSquareQuote, to: { screen: "narrators" } },
    { name: "Judges", icon: Scale, to: { screen: "judges" } },
    {
      name: "Plan",
      icon: SlidersHorizontal,
      to: { screen: "plan" },
      note: project.edited ? "Unsaved" : project.view.lock && "Locked",
    },
    { name: "Studies", icon: Users, to: { screen: "studies" }, also: "study" },
    { name: "Report", icon: FileText, to: { screen: "report" } },
  ] satisfies { to: Place; [key: string]: unknown }[]);
</script>

<nav aria-label="Project">
  <div class="project">
    <div class="row" {@attach tip(project.path)}>
      <Logo size={22} />
      <strong class="clip">{project.view.name}</strong>
    </div>
    <Simulated {project} />
  </div>
  <ul>
    {#each links as { name, icon: Glyph, to, also, note } (name)}
      <li>
        <a
          class="row"
          href={project.link(to)}
          aria-current={[to.screen, also].flat().includes(place.screen) ? "page" : null}
        >
          <Glyph size={15} aria-hidden="true" />
          <span class="grow">{name}</span>
          {#if note}<span class="muted small figures">{note}</span>{/if}
        </a>
      </li>
    {/each}
  </ul>
  <div class="row foot">
    <Button kind="quiet" href="#/">Projects</Button>
    <ThemeSwitch />
  </div>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    gap: 14px;
    padding: 22px 10px 10px;
  }

  .project {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    justify-items: start;
    gap: 8px;
    padding: 0 6px;
  }

  .project .row {
    max-width: 100%;
  }

  ul {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 2px;
  }

  a {
    gap: 10px;
    height: 30px;
    padding: 0 10px;
    border-radius: var(--radius);
    color: var(--muted);
    font-weight: 500;
  }

  a:hover {
    color: var(--ink);
  }

  [aria-current] {
    background: var(--pressed);
    color: var(--ink);
  }

  .foot {
    justify-content: space-between;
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
  }
</style>
