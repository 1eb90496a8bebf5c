<script lang="ts">
  import { call } from "../../api/call";
  import { host } from "../../api/host";
  import type { Format } from "../../api/types";
  import Dialog from "../../components/Dialog.svelte";
  import Select from "../../components/Select.svelte";
  import { capitalised, counted } from "../../format";
  import { join } from "../../paths";
  import { toast } from "../../shell/notices.svelte";
  import type { Project } from "../../shell/project.svelte";

  let { project, onclose }: { project: Project; onclose: () => void } = $props();
  let table = $derived(project.view.tables[0] ?? "");
  let format = $state<Format>("csv");

  const FORMATS: [Format, string][] = [
    ["csv", "CSV, for spreadsheets"],
    ["jsonl", "JSON Lines"],
    ["parquet", "Parquet"],
  ];

  async function write(): Promise<string | void> {
    const wanted = { project: project.path, table, format };
    const near = join(project.path, `${table}.${format}`);
    onclose();
    const path = await host.choosePath({ kind: "save", title: "Export to", near, extensions: [wanted.format] });
    if (path) return `Wrote ${counted(await call("Export", { ...wanted, path }), "row")} to ${path}.`;
  }
</script>

<Dialog title="Export a table" action="Choose where…" onsubmit={() => toast.report(write)} {onclose}>
  <Select label="Table" bind:value={table} options={project.view.tables.map((name) => [name, capitalised(name)])} />
  <Select label="Format" bind:value={format} options={FORMATS} />
</Dialog>
