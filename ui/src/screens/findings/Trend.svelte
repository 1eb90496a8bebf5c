<!-- A metric over the project's runs, or over the time of a log. With one run and no time there is none. -->
<script lang="ts">
  import type { Mark } from "../../api";
  import { Failure, Plot, Section, Segments, Select } from "../../components";
  import type { Place } from "../../routes";
  import type { Project } from "../../shell/project.svelte";
  import { queryStored } from "../../shell/stored";
  import Saveable from "./Saveable.svelte";

  let { project, place }: { project: Project; place: Place & { screen: "runs" } } = $props();
  const wanted = $derived({ check: place.check, metric: place.metric ?? null, over: place.over ?? null });
  const trend = queryStored("Trend", () => ({ project, ...wanted }));
  const block = $derived(trend.value?.page.sections[0]?.blocks[0]);

  /** Only the shown run's cases can be listed, so a point of another leads to the comparison with it. */
  function link({ id }: Mark): string | undefined {
    const [run, query] = [trend.value?.runs[id], block?.kind === "chart" ? block.links[id] : null];
    if (query) return project.link({ screen: "cases", query, page: 0 });
    return run ? project.link({ ...place, run, other: null, figure: 0 }) : undefined;
  }

  // What the address asks for may not be there in another run.
  $effect(() => {
    if (trend.error && !trend.loading && (place.metric || place.over)) {
      project.replace({ ...place, metric: undefined, over: undefined });
    }
  });
</script>

{#if trend.value && block?.kind === "chart"}
  {const { metrics, metric, overs, over } = $derived(trend.value)}
  <Section title="Trend">
    {#snippet actions()}
      <div class="row wrap">
        {#if overs.length > 1}
          <Segments
            label="Along"
            options={overs.map((over) => [over, over === "runs" ? "By run" : "By date shown"])}
            bind:value={() => place.over ?? over, (over) => project.replace({ ...place, over })}
          />
        {/if}
        <Select
          inline
          label="Figure"
          options={metrics.map(({ name, label }) => [name, label])}
          bind:value={() => place.metric ?? metric, (metric) => project.replace({ ...place, metric })}
        />
      </div>
    {/snippet}
    <Saveable
      block={{ project: project.path, page: { kind: "trend", ...wanted }, section: 0, block: 0 }}
      kind="chart"
      title={block.title}
    >
      <figure class="card padded stack gap-10" aria-busy={trend.loading}>
        <figcaption>
          <h3>{block.title}</h3>
          <p class="muted small">{block.caption}</p>
        </figcaption>
        <Plot chart={block.chart} {link} />
      </figure>
    </Saveable>
  </Section>
{:else if trend.loading}
  <div hidden aria-busy="true"></div>
{:else if trend.error && trend.error.code !== "not_found"}
  <Failure error={trend.error} retry={trend.reload} />
{/if}
