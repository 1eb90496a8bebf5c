<!-- The project's runs, and the shown one against another run or another project. -->
<script lang="ts">
  import { call, host, query } from "../../api";
  import { Button, Loaded, Notice, saveAs, Section, Select, toast } from "../../components";
  import { Download, FolderOpen } from "../../components/icons";
  import { counted } from "../../format";
  import { join } from "../../paths";
  import type { Place } from "../../routes";
  import type { Project } from "../../shell/project.svelte";
  import PageView from "./PageView.svelte";
  import RunList from "./RunList.svelte";
  import Systems from "./Systems.svelte";
  import Trend from "./Trend.svelte";

  let { project, place }: { project: Project; place: Place & { screen: "runs" } } = $props();
  const revision = (): number => project.revision;
  const runs = query("Runs", () => ({ project: project.path }), { revision });
  const shown = $derived(runs.value?.find(({ number }) => number === project.view.run));
  /** One run for each other set of results, so that none is ever set against itself. */
  const others = $derived(
    (runs.value ?? []).filter(
      (run, _, all) =>
        run.cases && run.results !== shown?.results && run === all.findLast(({ results }) => results === run.results),
    ),
  );
  const run = $derived.by(() => {
    const earlier = others.filter(({ number }) => number < (shown?.number ?? 0));
    const usual = earlier.findLast(({ finished }) => finished) ?? earlier.at(-1) ?? others.at(0);
    const asked = runs.value?.find(({ number }) => number === place.run);
    return place.other ? null : ((others.find(({ results }) => results === asked?.results) ?? usual)?.number ?? null);
  });
  const against = $derived(place.other || run !== null ? { project: place.other, run } : null);
  const comparison = query(
    "CompareRuns",
    () => against && { project: project.path, check: place.check, against, figure: place.figure },
    { revision },
  );
  const options = $derived([
    ...others.map(({ number }): [number | null, string] => [number, `Run ${number}`]),
    ...(place.other ? [[null, place.other.split(/[\\/]/).at(-1) ?? ""] as [null, string]] : []),
  ]);

  async function choose(): Promise<void> {
    const other = await host.choosePath({ kind: "project", title: "Compare with a project", near: project.path });
    if (other) project.go({ ...place, other, run: null, figure: 0 });
  }

  async function write(path: string): Promise<string | void> {
    if (!against) return;
    const wanted = { project: project.path, checks: [place.check], against };
    const rows = await call("ExportPaired", { ...wanted, format: "csv", path });
    return `Wrote ${counted(rows, "row")} to ${path}.`;
  }
</script>

<Section title="Did it get better?">
  {#snippet actions()}
    <div class="row wrap">
      {#if against}
        <Select
          inline
          label="Against"
          {options}
          bind:value={() => run, (run) => project.replace({ ...place, run, other: null, figure: 0 })}
        />
      {/if}
      <Button icon={FolderOpen} onclick={() => toast.report(choose)}>Compare with another project…</Button>
    </div>
  {/snippet}
  {#if against}
    <Systems {project} {against} />
  {:else if runs.value}
    <Notice>There is no other run to compare with. Run the plan on newer files, or choose another project.</Notice>
  {/if}
</Section>

<Trend {project} {place} />

<Section
  title="Runs"
  lead="Each change of the plan or its files makes a new run. Earlier ones can be shown and exported."
>
  <Loaded answer={runs} waiting="Reading the runs…" lines={2}>
    {#snippet children(runs)}<RunList {project} {runs} />{/snippet}
  </Loaded>
</Section>

{#if against && comparison.error?.code === "not_found"}
  <Notice>{comparison.error.message}</Notice>
{:else if against}
  <Loaded answer={comparison} waiting="Comparing the cases…" lines={8}>
    {#snippet children({ figures, page })}
      <PageView {project} {page} paired name={{ kind: "runs", check: place.check, against, figure: place.figure }}>
        {#if figures.length}
          <div class="row wrap">
            <Select
              inline
              label="Case by case"
              options={figures.map((figure, at) => [at, figure])}
              bind:value={() => place.figure, (figure) => project.replace({ ...place, figure })}
            />
            <Button icon={Download} onclick={() => saveAs("Export to", join(project.path, "compared.csv"), write)}>
              Export every case…
            </Button>
          </div>
        {/if}
      </PageView>
    {/snippet}
  </Loaded>
{/if}
