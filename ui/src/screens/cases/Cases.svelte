<script lang="ts">
  import type { CaseQuery } from "../../api";
  import { checkNamed } from "../../checks/planned";
  import { Button, Empty, Loaded, moveFocus, Pager, Screen, SearchBox, Select, shortcuts } from "../../components";
  import { ArrowDown, ArrowUp, ListFilter, Search } from "../../components/icons";
  import { count, counted } from "../../format";
  import { withEntry } from "../../lists";
  import { allCases, PAGE_SIZE } from "../../routes";
  import type { Project } from "../../shell/project.svelte";
  import { queryStored } from "../../shell/stored";
  import CheckPicker from "../findings/CheckPicker.svelte";
  import CaseTable from "./CaseTable.svelte";
  import FilterChips from "./FilterChips.svelte";
  import FilterDialog from "./FilterDialog.svelte";
  import LensPickers from "./LensPickers.svelte";

  let { project, query, page }: { project: Project; query: CaseQuery; page: number } = $props();
  let filtering = $state(false);
  let body: HTMLElement;

  const cases = queryStored("Cases", () => ({ project, query, offset: page * PAGE_SIZE, limit: PAGE_SIZE }), 60);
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

  const onkeydown = shortcuts({
    ArrowDown: () => step(1),
    j: () => step(1),
    ArrowUp: () => step(-1),
    k: () => step(-1),
    "[": () => turn(page - 1),
    "]": () => turn(page + 1),
    f: () => (filtering = true),
  });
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

  <div class="row wrap bar line-below">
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
      onungroup={() => change({ lens: withEntry(query.lens, "group", null) })}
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
            words={checkNamed(query.check)?.words}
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
    <div class="row gap-2 bar line-above bottom">
      <p class="grow muted small figures" role="status">
        {count(Math.min(list.matching, page * PAGE_SIZE + 1))}–{count(Math.min(list.matching, (page + 1) * PAGE_SIZE))}
        of {list.matching < list.total
          ? `${count(list.matching)} matching, among ${counted(list.total, "case")}`
          : counted(list.total, "case")}
      </p>
      <span class="muted small keys"><kbd>↑</kbd> <kbd>↓</kbd> move <kbd>Enter</kbd> open</span>
      <Pager back={["Previous page", page > 0]} on={["Next page", page < lastPage]} onstep={(by) => turn(page + by)} />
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
  .bottom {
    padding-block: 4px;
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
