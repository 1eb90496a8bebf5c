<!-- One of a decision maker's files as Whyso reads it, with the settings under its key in `read_files`. -->
<script lang="ts">
  import { query, type MakerPlan, type ReadOptions } from "../../api";
  import { Disclosure, Loaded, Select } from "../../components";
  import { capitalised } from "../../format";
  import { withEntry } from "../../lists";
  import PreviewView from "../../screens/data/PreviewView.svelte";
  import ReadSettings from "../../screens/data/ReadSettings.svelte";

  interface Props {
    maker: MakerPlan;
    key: string;
    label: string;
    path: string;
    /** The columns that the check finds by name. Null for a recommender's log, whose reader knows its own. */
    roles: string[] | null;
  }

  let { maker = $bindable(), key, label, path, roles }: Props = $props();
  let open = $state(false);

  const kind = $derived(roles ? "table" : "explanations");
  const options = $derived(maker.read_files[key] ?? { columns: {} });
  const asRead = $derived(roles ? { ...options, header: options.header ?? true, columns: {} } : options);
  const preview = query("PreviewFile", () => (open ? { path, kind, options: asRead } : null));
  const columns = $derived(preview.value?.report.columns.map(({ name }) => name) ?? []);

  function set(to: ReadOptions): void {
    maker.read_files = withEntry(maker.read_files, key, JSON.stringify(to) === '{"columns":{}}' ? null : to);
  }
</script>

<Disclosure title="Preview, or correct how it is read" bind:open>
  <Loaded answer={preview} waiting="Reading the file…">
    {#snippet children(preview)}<PreviewView {preview} {label} />{/snippet}
  </Loaded>
  {#if roles}
    <div class="fields">
      {#each roles as role (role)}
        <Select
          label="{capitalised(role)} column"
          options={[[null, "By its name"], ...columns, ["", "None"]]}
          bind:value={
            () => options.columns[role] ?? null,
            (column) => set({ ...options, columns: withEntry(options.columns, role, column) })
          }
        />
      {/each}
    </div>
  {/if}
  <ReadSettings {path} {kind} report={preview.value?.report} bind:options={() => options, set} />
</Disclosure>
