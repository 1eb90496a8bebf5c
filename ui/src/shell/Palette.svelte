<!-- Every screen, command, case and recent project, by typing. -->
<script lang="ts">
  import { query } from "../api";
  import { modal } from "../components";
  import { FolderOpen, List, Search } from "../components/icons";
  import { allCases } from "../routes";
  import { showProject } from "./commands.svelte";
  import { everywhere, within, type Entry } from "./entries";
  import { matching } from "./matching";
  import type { Project } from "./project.svelte";

  let { project, check, onclose }: { project?: Project; check: string; onclose: () => void } = $props();
  const id = $props.id();
  let typed = $state("");
  let moved = $state(0);

  const home = query("Home", () => ({}));
  const searched = $derived(project?.check(check));
  const list = $derived({ ...allCases(searched?.check ?? ""), search: typed });
  const cases = query("Cases", () =>
    project && searched?.done && typed.trim() ? { project: project.path, query: list, offset: 0, limit: 5 } : null,
  );

  const ids = query("FindCases", () =>
    project && typed.trim() ? { project: project.path, id: typed, limit: 5 } : null,
  );

  const entries: Entry[] = $derived.by(() => {
    const recent = (home.value?.recent ?? [])
      .filter(({ path, exists }) => exists && path !== project?.path)
      .map(({ name, path }) => ({ name, kind: "Project", icon: FolderOpen, run: () => showProject(path) }));
    // The cases of what was typed before must not be offered for what is typed now.
    const page = cases.loading || ids.loading ? null : cases.value;
    const byId = (ids.loading ? null : ids.value) ?? [];
    const named = byId.map(({ check, case: id, title }) => ({
      name: `${id}: ${title}`,
      kind: project?.check(check)?.title ?? "",
      icon: List,
      run: () => project?.go({ screen: "case", query: allCases(check), case: id }),
    }));
    const rows = page?.rows.filter((row) => !byId.some((one) => one.check === list.check && one.case === row.case));
    const found = rows?.map((row) => ({
      name: `${row.case}: ${row.title}`,
      kind: searched?.title ?? "",
      icon: List,
      run: () => project?.go({ screen: "case", query: list, case: row.case }),
    }));
    return [
      ...matching([...(project ? within(project, check) : []), ...everywhere(), ...recent], typed),
      ...named,
      ...(found ?? []),
    ];
  });
  const chosen = $derived(Math.min(moved, entries.length - 1));

  function run(entry: Entry | undefined): void {
    if (!entry) return;
    onclose();
    void entry.run();
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && entries.length) moved = (chosen + step + entries.length) % entries.length;
    else if (event.key === "Enter" && !event.isComposing) run(entries[chosen]);
    else return;
    event.preventDefault();
    document.getElementById(`${id}-${chosen}`)?.scrollIntoView({ block: "nearest" });
  }
</script>

<dialog
  aria-label="Go to or do"
  {onclose}
  onpointerdown={(event) => event.target === event.currentTarget && onclose()}
  {@attach modal}
>
  <div class="row gap-10 muted line-below asking">
    <Search size={16} aria-hidden="true" />
    <input
      class="grow"
      role="combobox"
      aria-label="Search screens, commands and cases"
      aria-expanded="true"
      aria-controls={id}
      aria-activedescendant={entries.length ? `${id}-${chosen}` : null}
      placeholder="Search screens, commands and cases"
      autocomplete="off"
      spellcheck="false"
      bind:value={typed}
      oninput={() => (moved = 0)}
      {onkeydown}
    />
    <kbd>Esc</kbd>
  </div>
  <ul {id} role="listbox" aria-label="Results" hidden={!entries.length}>
    {#each entries as entry, at (at)}
      <!-- svelte-ignore a11y_click_events_have_key_events (the keys are the input's) -->
      <li
        id="{id}-{at}"
        class="row gap-10 item"
        role="option"
        aria-selected={at === chosen}
        onpointermove={() => (moved = at)}
        onclick={() => run(entry)}
      >
        <entry.icon size={15} aria-hidden="true" />
        <span class="grow clip">{entry.name}</span>
        <span class="muted small">{entry.kind}</span>
      </li>
    {/each}
  </ul>
  {#if !entries.length}<p class="muted padded" role="status">
      {cases.loading || ids.loading ? "Searching…" : "Nothing matches."}
    </p>{/if}
</dialog>

<style>
  dialog {
    width: 560px;
    padding: 0;
  }

  .asking {
    padding: 0 14px;
  }

  .asking input[role="combobox"] {
    height: 46px;
    padding: 0;
    border: none;
    outline: none;
    background: none;
    box-shadow: none;
    color: var(--ink);
    font-size: 14px;
  }

  ul {
    max-height: 52vh;
    padding: 6px;
    overflow-y: auto;
    scroll-padding: 6px;
  }

  li {
    cursor: pointer;
  }

  [aria-selected="true"] {
    background: var(--accent-wash);
    box-shadow: inset 2px 0 var(--accent);
  }
</style>
