<!-- Each system with what holds or fails, the figure beside chance, one real example, and what would mend it. -->
<script lang="ts">
  import type { CaseLink, Opinion } from "../../api";
  import { Button, Sentence, VerdictIcon } from "../../components";
  import type { Project } from "../../shell/project.svelte";

  let { project, systems, label }: { project: Project; systems: Opinion[]; label: string } = $props();

  const link = ({ query, case: id }: CaseLink): string =>
    project.link(id === null ? { screen: "cases", query, page: 0 } : { screen: "case", query, case: id });
</script>

<ul class="card ruled" aria-label={label}>
  {#each systems as { system, about, verdict, statements }, at (at)}
    <li>
      <div class="row system">
        <VerdictIcon {verdict} />
        <div>
          <h3>{system}</h3>
          <p class="muted small">{about}</p>
        </div>
      </div>
      {#each statements as { verdict, title, text, example, remedy, cases }, at (at)}
        <div class="statement">
          <p><strong class={verdict}>{title}.</strong> <Sentence {text} /></p>
          {#if example}
            <a class="muted small example" href={link(example.link)}>
              <span class="unseen">Example from {system}: </span>{example.text}
            </a>
          {/if}
          {#if remedy}<p class="muted small"><b class="medium">To mend it:</b> {remedy}</p>{/if}
        </div>
        <span class="cases">
          <Button href={link({ query: cases, case: null })}>
            See cases<span class="unseen"> of {system}: {title}</span>
          </Button>
        </span>
      {/each}
    </li>
  {/each}
</ul>

<style>
  li {
    display: grid;
    grid-template-columns: 180px minmax(0, 1fr) auto;
    align-items: start;
    gap: 6px 16px;
    padding: 9px 12px 9px 14px;
    overflow-wrap: anywhere;
  }

  .system {
    grid-row: 1 / span 2;
    align-items: start;
  }

  li:has(> :last-child:nth-child(3)) .system {
    grid-row: 1;
  }

  .statement {
    display: grid;
    grid-column: 2;
    justify-items: start;
    gap: 2px;
  }

  strong {
    color: var(--tone);
  }

  strong.neutral {
    color: var(--ink);
  }

  .example {
    padding-left: 8px;
    border-left: 2px solid var(--line-strong);
  }

  .example:hover {
    border-color: var(--chart-accent);
    color: var(--ink);
  }

  @media (width < 900px) {
    li {
      display: flex;
      flex-direction: column;
    }
  }
</style>
