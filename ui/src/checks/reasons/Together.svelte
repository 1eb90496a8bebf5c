<!-- Takes all of a classifier's files at once, chosen or dropped. -->
<script lang="ts">
  import { Attempt, call, host, type SortedFiles } from "../../api";
  import { NO_PATH, takesDrop } from "../../api/drop";
  import { Button, Failure, toast } from "../../components";
  import { FolderOpen } from "../../components/icons";

  let { onsorted }: { onsorted: (files: SortedFiles) => unknown } = $props();
  const sorting = new Attempt<unknown>();

  async function take(paths: string[]): Promise<void> {
    if (paths.length) await onsorted(await call("ReasonsFiles", { paths }));
  }

  const choose = async (): Promise<void> =>
    take(await host.choosePaths({ kind: "files", title: "The table, the model and the reasons shown" }));
  const dropped = (paths: string[]): unknown => (paths.length ? sorting.run(() => take(paths)) : toast.show(NO_PATH));
</script>

<div class="padded stack" {@attach takesDrop(dropped)}>
  <div class="row gap-16">
    <p class="grow">
      <strong class="medium">Have a table of people, its model and the reasons shown?</strong>
      <span class="muted small">Choose or drop them together, and Whyso fills in this form.</span>
    </p>
    <Button icon={FolderOpen} disabled={sorting.busy} onclick={() => sorting.run(choose)}>Choose the files…</Button>
  </div>
  {#if sorting.error}<Failure error={sorting.error} dismiss={() => sorting.clear()} />{/if}
</div>

<style>
  span {
    display: block;
  }
</style>
