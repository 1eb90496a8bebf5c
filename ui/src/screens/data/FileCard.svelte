<!-- A table file: where it is, how Whyso reads it, and the settings that overrule that. -->
<script lang="ts">
  import { untrack, type Snippet } from "svelte";

  import { query, type Kind, type Preview, type ReadOptions } from "../../api";
  import { Disclosure, Loaded, PathField } from "../../components";
  import PreviewView from "./PreviewView.svelte";
  import ReadSettings from "./ReadSettings.svelte";

  interface Props {
    label: string;
    hint: string;
    kind: Kind;
    path: string | null;
    options: ReadOptions;
    /** Inside a dialog or another card, it draws no frame of its own. */
    bare?: boolean;
    /** False for a path that holds several tables, which no one preview could show. */
    previewed?: boolean;
    onread?: (preview: Preview) => void;
    children?: Snippet;
  }

  let {
    label,
    hint,
    kind,
    path = $bindable(),
    options = $bindable(),
    bare,
    previewed = true,
    onread,
    children,
  }: Props = $props();
  let correcting = $state(false);
  const preview = query("PreviewFile", () => (path && previewed ? { path, kind, options } : null));

  $effect(() => {
    const { value, error } = preview;
    if (value) untrack(() => onread?.(value));
    if (error?.code === "bad_file") correcting = true;
  });
</script>

<section class={["stack", !bare && "card padded"]} aria-label={label}>
  <PathField {label} hint={path && previewed ? undefined : hint} bind:value={path} />
  {#if path && previewed}
    <div class={{ stale: preview.loading && preview.value }} aria-busy={preview.loading}>
      <Loaded answer={preview} waiting="Reading the file…">
        {#snippet children(preview)}<PreviewView {preview} {label} />{/snippet}
      </Loaded>
    </div>
    <Disclosure title="Correct how it is read" bind:open={correcting}>
      <ReadSettings {path} {kind} report={preview.value?.report} bind:options />
    </Disclosure>
    {@render children?.()}
  {/if}
</section>

<style>
  .stale {
    opacity: 0.5;
    transition: opacity 0.1s 0.2s;
  }
</style>
