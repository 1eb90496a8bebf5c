<!-- Draws any check's findings from the blocks that the engine lays out. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import type { CaseLink, CaseQuery, Page, PageName } from "../../api";
  import { Button, Notice, Plot, Section, Sentence } from "../../components";
  import { hasCases } from "../../routes";
  import type { Project } from "../../shell/project.svelte";
  import FigureTable from "./FigureTable.svelte";
  import HeadlineCard from "./HeadlineCard.svelte";
  import ListTable from "./ListTable.svelte";
  import Saveable from "./Saveable.svelte";

  interface Props {
    project: Project;
    page: Page;
    /** With it, each chart and table can be saved singly. */
    name?: PageName;
    /** Chooses sections by their titles. */
    keep?: (title: string) => boolean;
    /** The figures are differences between two subjects. */
    paired?: boolean;
    children?: Snippet;
  }

  let { project, page, name, keep = () => true, paired = false, children }: Props = $props();

  const HALF_WIDTH = 600;
  const list = (query: CaseQuery): string => project.link({ screen: "cases", query, page: 0 });
  const link = (query: CaseQuery): string | undefined => (hasCases(query) ? list(query) : undefined);
  const linkTo = (to: CaseLink): string =>
    to.case === null ? list(to.query) : project.link({ screen: "case", query: to.query, case: to.case });
</script>

<div class="stack">
  <div>
    <h2>{page.title}</h2>
    <p class="muted prose">{page.lead}</p>
  </div>
  {@render children?.()}
</div>

{#each [...page.sections.entries()].filter( ([, { title }]) => keep(title) ) as [section, { title, lead, blocks }] (section)}
  <Section {title} {lead}>
    <div class="blocks">
      {#each blocks as block, at (at)}
        {const place = $derived(name ? { project: project.path, page: name, section, block: at } : null)}
        {#if block.kind === "headlines"}
          <div class="tiles">
            {#each block.headlines as headline, at (at)}
              <HeadlineCard {headline} href={link(headline.figure.cases)} />
            {/each}
          </div>
        {:else if block.kind === "table"}
          <Saveable block={place} kind="table" {title}><FigureTable {block} {link} {paired} label={title} /></Saveable>
        {:else if block.kind === "list"}
          <Saveable block={place} kind="table" {title}><ListTable {block} link={linkTo} label={title} /></Saveable>
        {:else if block.kind === "code"}
          <pre class="card padded subtle">{block.text}</pre>
        {:else if block.kind === "chart"}
          <Saveable block={place} kind="chart" title={block.title} half={block.chart.width < HALF_WIDTH}>
            <figure class="card padded stack spread gap-10">
              <figcaption>
                <h3>{block.title}</h3>
                <p class="muted small prose">{block.caption}</p>
              </figcaption>
              <Plot
                chart={block.chart}
                link={({ id }) => {
                  const cases = block.links[id];
                  return cases ? link(cases) : undefined;
                }}
              />
            </figure>
          </Saveable>
        {:else if block.kind === "thresholds" && name?.kind === "findings"}
          {const verdicts = $derived(project.link({ screen: "verdicts", check: name.check }))}
          <Notice verdict={block.verdict}>
            {block.text}
            {#snippet actions()}<Button href={verdicts}>See which</Button>{/snippet}
          </Notice>
        {:else}
          <Notice verdict={block.verdict}><Sentence text={block.text} /></Notice>
        {/if}
      {/each}
    </div>
  </Section>
{/each}

<style>
  h2 {
    font-size: 20px;
    letter-spacing: -0.02em;
  }

  .blocks {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
  }

  .blocks > :global(*) {
    grid-column: 1 / -1;
  }

  pre {
    columns: 300px;
  }
</style>
