<!-- Draws any check's findings from the blocks that the engine lays out. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import type { CaseQuery, Page } from "../../api/types";
  import Notice from "../../components/Notice.svelte";
  import Plot from "../../components/Plot.svelte";
  import Section from "../../components/Section.svelte";
  import type { Project } from "../../shell/project.svelte";
  import FigureTable from "./FigureTable.svelte";
  import HeadlineCard from "./HeadlineCard.svelte";

  interface Props {
    project: Project;
    page: Page;
    /** The figures are differences between two subjects. */
    paired?: boolean;
    children?: Snippet;
  }

  let { project, page, paired = false, children }: Props = $props();

  const HALF_WIDTH = 600;
  const link = (query: CaseQuery): string => project.link({ screen: "cases", query, page: 0 });
</script>

<div class="stack">
  <div>
    <h2>{page.title}</h2>
    <p class="muted prose">{page.lead}</p>
  </div>
  {@render children?.()}
</div>

{#each page.sections as { title, lead, blocks }, at (at)}
  <Section {title} {lead}>
    <div class="blocks">
      {#each blocks as block, at (at)}
        {#if block.kind === "headlines"}
          <div class="headlines">
            {#each block.headlines as headline, at (at)}
              <HeadlineCard {headline} href={link(headline.figure.cases)} />
            {/each}
          </div>
        {:else if block.kind === "table"}
          <FigureTable {block} {link} {paired} label={title} />
        {:else if block.kind === "chart"}
          <figure class={["card padded", { half: block.chart.width < HALF_WIDTH }]}>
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
        {:else}
          <Notice verdict={block.verdict}>{block.text}</Notice>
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

  @media (width >= 1000px) {
    .blocks > .half {
      grid-column: auto;
    }
  }

  .headlines {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(210px, 1fr));
    gap: 12px;
  }

  figure {
    display: flex;
    flex-direction: column;
    justify-content: space-between;
    gap: 10px;
  }
</style>
