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

  let { project, place }: { project: Project; place: Place & { screen: "runs" } } = $props();
  const revision = (): number => project.revision;
  const runs = query("Runs", () => ({ project: project.path }), { revision });
  const others = $derived(
    (runs.value ?? []).filter(
      (run) => run.number !== project.view.run && run.cases && run.checks.includes(place.check),
    ),
  );
  const run = $derived(
    place.other ? null : ((others.find(({ number }) => number === place.run) ?? others.at(-1))?.number ?? null),
  );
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

<Section
  title="Runs"
  lead="Each change of the plan or its files makes a new run. Earlier ones can be shown and exported."
>
  {#snippet actions()}
    <Button icon={FolderOpen} onclick={() => toast.report(choose)}>Compare with another project…</Button>
  {/snippet}
  <Loaded answer={runs} waiting="Reading the runs…" lines={2}>
    {#snippet children(runs)}<RunList {project} {runs} />{/snippet}
  </Loaded>
</Section>

{#if against}
  <Loaded answer={comparison} waiting="Pairing the cases…" lines={8}>
    {#snippet children({ figures, page })}
      <PageView {project} {page} paired name={{ kind: "runs", check: place.check, against, figure: place.figure }}>
        <div class="row wrap">
          <Select
            inline
            label="Against"
            {options}
            bind:value={() => run, (run) => project.replace({ ...place, run, other: null, figure: 0 })}
          />
          {#if figures.length}
            <Select
              inline
              label="Case by case"
              options={figures.map((figure, at) => [at, figure])}
              bind:value={() => place.figure, (figure) => project.replace({ ...place, figure })}
            />
            <Button icon={Download} onclick={() => saveAs("Export to", join(project.path, "compared.csv"), write)}>
              Export every case…
            </Button>
          {/if}
        </div>
      </PageView>
    {/snippet}
  </Loaded>
{:else if runs.value}
  <Notice>There is no other run of this check to compare with. Change the plan and run it, or choose a project.</Notice>
{/if}
