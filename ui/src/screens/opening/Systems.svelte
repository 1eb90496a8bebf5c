<!-- Each system with what holds or fails, the figure beside chance, one real example, and what would mend it. -->
<script lang="ts">
  import type { CaseLink, Opinion } from "../../api";
  import { Sentence, VerdictIcon } from "../../components";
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
      <div class="stack gap-6">
        {#each statements as one, at (at)}
          <div class="statement">
            <p>
              <strong class={one.verdict}>{one.title}.</strong>
              <Sentence text={one.text} />
              <a class="accent medium nowrap cases" href={link({ query: one.cases, case: null })}>
                See cases<span class="unseen"> of {system}: {one.title}</span>
              </a>
            </p>
            {#if one.example && (verdict !== "failed" || one.verdict === "failed")}
              <a class="muted small example" href={link(one.example.link)}>
                <span class="unseen">Example from {system}: </span>{one.example.text}
              </a>
            {/if}
            {#if one.remedy}<p class="muted small"><b class="medium">To mend it:</b> {one.remedy}</p>{/if}
          </div>
        {/each}
      </div>
    </li>
  {/each}
</ul>

<style>
  li {
    display: grid;
    grid-template-columns: 180px minmax(0, 1fr);
    align-items: start;
    gap: 6px 16px;
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }

  .system {
    align-items: start;
  }

  .statement {
    display: grid;
    justify-items: start;
    gap: 2px;
  }

  .cases {
    text-decoration: underline color-mix(in srgb, currentColor 35%, transparent);
    text-underline-offset: 2px;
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
