<script lang="ts">
  import { call, type Format } from "../../api";
  import { Dialog, saveAs, Select } from "../../components";
  import { capitalised, counted } from "../../format";
  import { join } from "../../paths";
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

  const FORMATS = { csv: "CSV, for spreadsheets", jsonl: "JSON Lines", parquet: "Parquet" };

  function write(): Promise<void> {
    const wanted = { project: project.path, table, format };
    const name = study?.name;
    const near = join(project.path, `${name ? `${name}-` : ""}${table}.${format}`);
    onclose();
    return saveAs("Export to", near, async (path) => {
      const rows = name ? call("ExportStudy", { ...wanted, study: name, path }) : call("Export", { ...wanted, path });
      return `Wrote ${counted(await rows, "row")} to ${path}.`;
    });
  }
</script>

<Dialog title="Export a table" action="Choose where…" onsubmit={write} {onclose}>
  <Select label="Table" bind:value={table} options={tables.map((name) => [name, capitalised(name)])} />
  <Select label="Format" bind:value={format} options={FORMATS} />
</Dialog>
