<!-- Chooses a path on the engine's machine, which a browser's own dialog cannot give. -->
<script lang="ts">
  import { tick, untrack } from "svelte";

  import { asError, call, type ApiError, type Folder as Listing, type FolderEntry, type PathRequest } from "../api";
  import { chooser } from "../api/chooser.svelte";
  import { Badge, Button, Dialog, Failure, moveFocus, Notice, Option, Skeleton } from "../components";
  import { CornerLeftUp, File, Folder } from "../components/icons";
  import { counted } from "../format";
  import { toggled } from "../lists";
  import { isAbsolute, join, split } from "../paths";

  let { request }: { request: PathRequest } = $props();
  const { kind, title, near, extensions } = untrack(() => request);
  const wantsFolder = kind === "folder" || kind === "project";

  let folder = $state.raw<Listing | null>(null);
  let error = $state.raw<ApiError | null>(null);
  let typed = $state("");
  let everything = $state(false);
  /** The file that the user has been told saving would replace. */
  let replacing = $state<string | null>(null);
  /** Of several files, those that are ticked, in any folder. */
  let ticked = $state.raw<string[]>([]);
  let list: HTMLElement;

  const suits = ({ name, is_folder }: FolderEntry): boolean =>
    is_folder ||
    (!wantsFolder && (everything || !extensions || extensions.some((end) => name.toLowerCase().endsWith(`.${end}`))));
  const entries = $derived(folder?.entries.filter(suits) ?? []);
  const wanted = $derived(!folder || isAbsolute(typed.trim()) ? typed.trim() : join(folder.path, typed.trim()));

  const action = $derived.by(() => {
    if (ticked.length) return `Choose ${counted(ticked.length, "file")}`;
    return replacing === wanted ? "Replace" : kind === "save" ? "Save" : kind === "project" ? "Open" : "Choose";
  });

  const look = (path: string | null): Promise<Listing | null> => call("ListFolder", { path }).catch(() => null);

  function show(listing: Listing): void {
    const name = kind === "save" && near ? split(near).name : "";
    [folder, error, typed] = [listing, null, wantsFolder ? listing.path : join(listing.path, name)];
  }

  async function enter(path: string | null): Promise<void> {
    const fromList = list?.contains(document.activeElement);
    try {
      show(await call("ListFolder", { path }));
    } catch (thrown) {
      error = asError(thrown);
    }
    await tick();
    if (fromList) (list.querySelector<HTMLElement>("button, input") ?? list.closest("dialog"))?.focus();
  }

  async function begin(): Promise<void> {
    const listing = near ? ((await look(near)) ?? (await look(split(near).folder))) : null;
    const early = typed;
    if (listing) show(listing);
    else await enter(null);
    if (early) typed = early;
  }

  function pick(entry: FolderEntry): void {
    if (kind === "project" && entry.is_project) chooser.answer(entry.path);
    else if (entry.is_folder) void enter(entry.path);
    else if (kind === "save") typed = entry.path;
    else chooser.answer(entry.path);
  }

  async function submit(): Promise<void> {
    const path = wanted;
    const inside = await look(path);
    if (ticked.length && inside?.path === folder?.path) return chooser.answer(...ticked);
    if (wantsFolder) return chooser.answer(inside?.path ?? path);
    if (inside) return show(inside);
    if (kind === "save" && replacing !== path) {
      const { folder: parent, name } = split(path);
      if ((await look(parent))?.entries.some((entry) => entry.name === name)) return void (replacing = path);
    }
    chooser.answer(...toggled(ticked, path, true));
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    moveFocus(list.querySelectorAll<HTMLElement>("button, input"), step);
  }

  void begin();
</script>

<Dialog {title} wide {action} ready={typed.trim() !== ""} onsubmit={submit} onclose={() => chooser.answer()}>
  <div class="row">
    <input type="text" aria-label="Path" spellcheck="false" autocomplete="off" bind:value={typed} {onkeydown} />
    <Button
      icon={CornerLeftUp}
      label="Up one folder"
      disabled={!folder?.parent}
      onclick={() => enter(folder?.parent ?? null)}
    />
  </div>
  {#if error}<Failure {error} />{/if}
  {#if replacing === wanted}<Notice verdict="warning" urgent>That file exists. Saving will replace it.</Notice>{/if}
  <div class="card scroll list" bind:this={list}>
    {#each entries as entry, at (entry.path)}
      {const Glyph = $derived(entry.is_folder ? Folder : File)}
      {#if kind === "files" && !entry.is_folder}
        <label class="row item">
          <input
            type="checkbox"
            tabindex={at ? -1 : 0}
            checked={ticked.includes(entry.path)}
            onchange={(event) => (ticked = toggled(ticked, entry.path, event.currentTarget.checked))}
            {onkeydown}
          />
          <span class="grow clip">{entry.name}</span>
        </label>
      {:else}
        <button type="button" class="row item" tabindex={at ? -1 : 0} onclick={() => pick(entry)} {onkeydown}>
          <Glyph size={15} aria-hidden="true" />
          <span class="grow clip">{entry.name}</span>
          {#if entry.is_project}<Badge>Project</Badge>{/if}
        </button>
      {/if}
    {:else}
      {#if folder}
        <p class="muted padded">No {wantsFolder ? "folders" : "folders or suitable files"} here.</p>
      {:else if !error}
        <div class="padded"><Skeleton label="Reading the folder…" /></div>
      {/if}
    {/each}
  </div>
  {#if extensions}<Option label="Show all files" bind:checked={everything} />{/if}
</Dialog>

<style>
  .list {
    height: min(320px, 42vh);
    padding: 4px;
  }
</style>
