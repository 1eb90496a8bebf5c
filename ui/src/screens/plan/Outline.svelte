<!-- The plan at a glance. Each line leads to its section, and the one in view is marked. -->
<script lang="ts">
  import { checks } from "../../checks";
  import { settingsOf, subjectsOf } from "../../checks/planned";
  import { count } from "../../format";
  import type { Project } from "../../shell/project.svelte";

  let { project }: { project: Project } = $props();
  let current = $state<string>();

  const parts: Record<string, [title: string, note?: string][]> = $derived.by(() => {
    const { recommender, thresholds, groups } = project.draft;
    const grouping = groups?.by.length ? "On" : "Off";
    return {
      Criteria: [
        [project.view.lock ? "Locked" : "Not locked"],
        ["Sample"],
        ["Thresholds", thresholds.length ? count(thresholds.length) : "None"],
        ...(subjectsOf(project.draft).length ? [["Groups", grouping] as [string, string]] : []),
      ],
      Checks: checks.map((check) => [check.title, settingsOf(project.draft, check) ? "On" : "Off"]),
      Files: recommender ? [["Recommender"], ["As a file"]] : [["As a file"]],
    };
  });

  const sections = (): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(".form > [data-section]")];
  /** Where a jump left the page. Near its end, the section asked for can't reach the top. */
  let landed: number | undefined;

  function jump(title: string): void {
    const section = sections().find(({ dataset }) => dataset.section === title);
    section?.scrollIntoView();
    section?.querySelector("h2")?.focus({ preventScroll: true });
    [current, landed] = [title, section?.closest(".scroll")?.scrollTop];
  }

  function follow({ target }: Event): void {
    if (!(target instanceof Element) || !target.querySelector(".form") || target.scrollTop === landed) return;
    const line = target.getBoundingClientRect().top + 120;
    current = sections().findLast((section) => section.getBoundingClientRect().top < line)?.dataset.section;
  }
</script>

<svelte:document onscrollcapture={follow} />

<nav class="stack gap-20 scroll" aria-label="Parts of the plan">
  {#each Object.entries(parts) as [heading, lines] (heading)}
    <div>
      <p class="muted small">{heading}</p>
      {#each lines as [title, note] (title)}
        <button
          class="row item medium"
          aria-current={title === current ? "location" : null}
          onclick={() => jump(title)}
        >
          <span class={["grow", { muted: note === "Off" }]}>{title}</span>
          {#if note}<span class={["small figures", note === "On" ? "accent" : "muted"]}>{note}</span>{/if}
        </button>
      {/each}
    </div>
  {/each}
</nav>

<style>
  nav {
    flex: none;
    width: 188px;
    padding: 24px 10px;
    border-right: 1px solid var(--line);
  }

  p {
    padding: 0 10px 4px;
  }

  [aria-current] {
    background: var(--hover);
  }

  @media (width < 1000px) {
    nav {
      display: none;
    }
  }
</style>
