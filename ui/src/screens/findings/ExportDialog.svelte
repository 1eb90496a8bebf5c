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

  interface Props {
    project: Project;
    /** Its tables are offered in place of the run's. */
    study?: { name: string; tables: string[] };
    onclose: () => void;
  }

  let { project, study, onclose }: Props = $props();
  const tables = $derived(study?.tables ?? project.view.tables);
  const first = $derived(tables[0] ?? "");
  let table = $derived(first);
  let format = $state<Format>("csv");

  const FORMATS: [Format, string][] = [
    ["csv", "CSV, for spreadsheets"],
    ["jsonl", "JSON Lines"],
    ["parquet", "Parquet"],
  ];

  async function write(): Promise<string | void> {
    const wanted = { project: project.path, table, format };
    const name = study?.name;
    const near = join(project.path, `${name ? `${name}-` : ""}${table}.${format}`);
    onclose();
    const path = await host.choosePath({ kind: "save", title: "Export to", near, extensions: [wanted.format] });
    if (!path) return;
    const rows = name ? call("ExportStudy", { ...wanted, study: name, path }) : call("Export", { ...wanted, path });
    return `Wrote ${counted(await rows, "row")} to ${path}.`;
  }
</script>

<Dialog title="Export a table" action="Choose where…" onsubmit={() => toast.report(write)} {onclose}>
  <Select label="Table" bind:value={table} options={tables.map((name) => [name, capitalised(name)])} />
  <Select label="Format" bind:value={format} options={FORMATS} />
</Dialog>
