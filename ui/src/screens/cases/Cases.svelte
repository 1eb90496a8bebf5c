<script lang="ts">
  import { query as ask } from "../../api/query.svelte";
  import type { CaseQuery } from "../../api/types";
  import { checks } from "../../checks";
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight, ListFilter, Search } from "../../components/icons";
  import Loaded from "../../components/Loaded.svelte";
  import Screen from "../../components/Screen.svelte";
  import SearchBox from "../../components/SearchBox.svelte";
  import Select from "../../components/Select.svelte";
  import { count, counted } from "../../format";
  import { allCases, PAGE_SIZE } from "../../routes";
  import { isShortcut, moveFocus } from "../../shell/keys";
  import type { Project } from "../../shell/project.svelte";

  import CheckPicker from "../findings/CheckPicker.svelte";
  import CaseTable from "./CaseTable.svelte";
  import FilterChips from "./FilterChips.svelte";
  import FilterDialog from "./FilterDialog.svelte";
  import LensPickers from "./LensPickers.svelte";

  let { project, query, page }: { project: Project; query: CaseQuery; page: number } = $props();
  let filtering = $state(false);
  let body: HTMLElement;

  const cases = ask("Cases", () => ({ project: project.path, query, offset: page * PAGE_SIZE, limit: PAGE_SIZE }), {
    delay: 60,
    revision: () => project.revision,
  });
  const list = $derived(cases.value);
  const lastPage = $derived(Math.max(0, Math.ceil((list?.matching ?? 0) / PAGE_SIZE) - 1));
  const sorts = $derived<[string | null, string][]>([
    [null, "Plan order"],
    ["case", list?.case_label ?? "Case"],
    ["title", list?.title_label ?? "Title"],
    ...(list?.metrics ?? []).map(({ name, label }): [string, string] => [name, label]),
  ]);

  const change = (part: Partial<CaseQuery>): void =>
    project.replace({ screen: "cases", query: { ...query, ...part }, page: 0 });
  const step = (by: number): void => moveFocus(body.querySelectorAll<HTMLElement>("tbody a"), by);

  function turn(to: number): void {
    if (to < 0 || to > lastPage) return;
    project.replace({ screen: "cases", query, page: to });
    body.scrollTop = 0;
  }

  $effect(() => {
    if (list && !cases.loading && page > lastPage) turn(lastPage);
  });

  function onkeydown(event: KeyboardEvent): void {
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => step(1),
      j: () => step(1),
      ArrowUp: () => step(-1),
      k: () => step(-1),
      "[": () => turn(page - 1),
      "]": () => turn(page + 1),
      f: () => (filtering = true),
    };
    const action = actions[event.key];
    if (!action || !isShortcut(event)) return;
    event.preventDefault();
    action();
  }
</script>

<svelte:window {onkeydown} />

<Screen title="Cases" layout="full">
  {#snippet tools()}
    <CheckPicker
      {project}
      check={query.check}
      onpick={(check) => project.go({ screen: "cases", query: allCases(check), page: 0 })}
    />
    <LensPickers lenses={list?.lenses ?? []} lens={query.lens} onchange={(lens) => change({ lens })} />
  {/snippet}

  <div class="row wrap bar top">
    <SearchBox
      label="Search the cases"
      bind:value={() => query.search, (search) => change({ search })}
      ondown={() => step(1)}
    />
    <Button icon={ListFilter} disabled={!list?.metrics.length} onclick={() => (filtering = true)}>Filter</Button>
    <FilterChips
      filters={query.filters}
      metrics={list?.metrics ?? []}
      onchange={(filters) => change({ filters })}
      group={query.lens.group}
      onungroup={() =>
        change({ lens: Object.fromEntries(Object.entries(query.lens).filter(([name]) => name !== "group")) })}
    />
    <span class="grow"></span>
    <Select
      inline
      label="Sort by"
      options={sorts}
      bind:value={
        () => query.sort?.by ?? null,
        (by) => change({ sort: by === null ? null : { by, descending: query.sort?.descending ?? false } })
      }
    />
    {#if query.sort}
      {const { by, descending } = $derived(query.sort)}
      <Button
        icon={descending ? ArrowDown : ArrowUp}
        label="Reverse the order"
        onclick={() => change({ sort: { by, descending: !descending } })}
      />
    {/if}
  </div>

  <div class="scroll grow" bind:this={body} aria-busy={cases.loading}>
    <Loaded answer={cases} waiting="Reading the cases…" lines={10} padded>
      {#snippet children(list)}
        {#if list.matching}
          <CaseTable
            {list}
            words={checks.find(({ name }) => name === query.check)?.words}
            sort={query.sort}
            onsort={(sort) => change({ sort })}
            link={(id) => project.link({ screen: "case", query, case: id })}
          />
        {:else}
          <Empty
            icon={Search}
            title="No case matches"
            text="None of the {counted(list.total, 'case')} passes this search and these filters."
          >
            <Button onclick={() => change({ search: "", filters: [] })}>Show all cases</Button>
          </Empty>
        {/if}
      {/snippet}
    </Loaded>
    {#if cases.error}
      <div class="padded"><Button onclick={() => change(allCases(query.check))}>Show all cases</Button></div>
    {/if}
  </div>

  {#if list?.matching}
    <div class="row bar bottom">
      <p class="grow muted small figures" role="status">
        {count(Math.min(list.matching, page * PAGE_SIZE + 1))}–{count(Math.min(list.matching, (page + 1) * PAGE_SIZE))}
        of {list.matching < list.total
          ? `${count(list.matching)} matching, among ${counted(list.total, "case")}`
          : counted(list.total, "case")}
      </p>
      <span class="muted small keys"><kbd>↑</kbd> <kbd>↓</kbd> move <kbd>Enter</kbd> open</span>
      <Button
        kind="quiet"
        icon={ChevronLeft}
        label="Previous page"
        disabled={page === 0}
        onclick={() => turn(page - 1)}
      />
      <Button
        kind="quiet"
        icon={ChevronRight}
        label="Next page"
        disabled={page >= lastPage}
        onclick={() => turn(page + 1)}
      />
    </div>
  {/if}
</Screen>

{#if filtering && list?.metrics.length}
  <FilterDialog
    metrics={list.metrics}
    onadd={(filter) => change({ filters: [...query.filters, filter] })}
    onclose={() => (filtering = false)}
  />
{/if}

<style>
  .bar {
    padding: 9px 12px 9px 20px;
  }

  .top {
    border-bottom: 1px solid var(--line);
  }

  .bottom {
    gap: 2px;
    padding-block: 4px;
    border-top: 1px solid var(--line);
  }

  .scroll {
    scroll-padding-top: 36px;
  }

  .keys {
    margin-right: 16px;
  }

  kbd:last-of-type {
    margin-left: 10px;
  }
</style>
