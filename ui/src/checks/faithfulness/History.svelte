<!-- The history, which may hold thousands of items: rows are drawn as the user nears them. -->
<script lang="ts">
  import { tick } from "svelte";

  import type { Answer, FaithfulnessCase } from "../../api";
  import { Button, moveFocus, SearchBox, Select, tip } from "../../components";
  import { count, itemFacts } from "../../format";
  import { arranged, matching, type Order, type Row } from "./history";
  import Panel from "./Panel.svelte";

  interface Props {
    view: FaithfulnessCase;
    effects: Answer<number[]>;
    causes: string[];
    /** The items that the sentence fits, if there is a sentence. */
    fits: string[] | null;
    target: string;
    removed: string[];
    /** False while the model is not at hand. */
    editable: boolean;
  }

  let { view, effects, causes, fits, target, removed = $bindable(), editable }: Props = $props();
  const BATCH = 100;
  let search = $state("");
  let order = $state<Order>("causes");
  let list: HTMLElement;

  const ordered = $derived(arranged(view.history, effects.value, causes, order));
  const rows = $derived(matching(ordered, search));
  /** Goes back to one batch whenever the search or the order changes. */
  let drawn = $derived.by(() => {
    void [search, order];
    return BATCH;
  });
  const isCause = $derived(new Set(causes));
  const isFit = $derived(new Set(fits));
  const isOut = $derived(new Set(removed));
  const allOut = $derived(causes.every((id) => isOut.has(id)));

  // Bars grow both ways from a zero that leaves just enough room for the effects below it.
  const low = $derived((effects.value ?? []).reduce((least, effect) => Math.min(least, effect), 0));
  const span = $derived((effects.value ?? []).reduce((most, effect) => Math.max(most, effect), 0) - low || 1);

  const step = (by: number): void => moveFocus(list.querySelectorAll("input"), by);

  function onscroll(): void {
    if (drawn < rows.length && list.scrollHeight - list.scrollTop < 2 * list.clientHeight) drawn += BATCH;
  }

  async function onkeydown(event: KeyboardEvent): Promise<void> {
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }[event.key];
    if (!by) return;
    event.preventDefault();
    if (by === Infinity) drawn = rows.length;
    await tick();
    step(by);
  }

  const effectOf = ({ effect }: Row): string | null =>
    effect ? `${effect > 0 ? "Raises" : "Lowers"} the score by ${Math.abs(effect).toPrecision(2)}` : null;
</script>

<Panel
  title="History"
  note={removed.length
    ? `${count(view.history.length - removed.length)} of ${count(view.history.length)}`
    : count(view.history.length)}
>
  {#snippet tools()}
    <Button kind="quiet" disabled={!removed.length} onclick={() => (removed = [])}>Reset</Button>
    <Button disabled={allOut || !editable} onclick={() => (removed = [...new Set([...removed, ...causes])])}>
      Remove the marked
    </Button>
  {/snippet}

  <div class="row find">
    <SearchBox label="Search the history" bind:value={search} ondown={() => step(1)} />
    <Select
      inline
      label="Order"
      bind:value={order}
      options={{ causes: "Causes first", effect: "Effect", newest: "Newest", title: "Title" }}
    />
  </div>
  <div class="row key muted small nowrap line-below">
    <span class="row gap-6"><span class="dot"></span>Marked as a cause</span>
    {#if fits}<span class="row gap-6">
        <span class="quote accent" aria-hidden="true">“</span>The sentence fits
      </span>{/if}
    <span class="grow"></span>
    <span
      class="center scale"
      {@attach tip(`How far each alone raises (right) or lowers (left) the score of ${target}.`)}
    >
      Effect
    </span>
  </div>

  <div class="frame">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (With its boxes disabled, the keyboard must still scroll it.) -->
    <ul class="scroll" bind:this={list} {onscroll} tabindex={editable ? undefined : 0}>
      {#each rows.slice(0, drawn) as row, at (row.item.id)}
        {const { id, title, details } = $derived(row.item)}
        {const out = $derived(isOut.has(id))}
        <li>
          <label class={["event", { out }]} title={itemFacts(row, effectOf(row))}>
            <input
              type="checkbox"
              tabindex={at ? -1 : 0}
              checked={!out}
              disabled={!editable}
              aria-label="{title}{isCause.has(id) ? ', a cause' : ''}{isFit.has(id) ? ', fits the sentence' : ''}"
              onchange={() => (removed = out ? removed.filter((other) => other !== id) : [...removed, id])}
              {onkeydown}
            />
            <span class={{ dot: isCause.has(id) }}></span>
            <span class="clip muted">
              <span class="title ink">{title}</span> <span class="small">&nbsp;{details}</span>
            </span>
            <span class="quote accent" aria-hidden="true">{isFit.has(id) ? "“" : ""}</span>
            <span class={{ effect: row.effect !== null }} style:background-position-x="{(-100 * low) / span}%">
              {#if row.effect !== null}
                <span
                  class={{ cause: isCause.has(id) }}
                  style:margin-left="{(100 * (Math.min(0, row.effect) - low)) / span}%"
                  style:width="{(100 * Math.abs(row.effect)) / span}%"
                ></span>
              {/if}
            </span>
          </label>
        </li>
      {:else}
        <li class="muted padded">None of the {view.noun} in this history matches.</li>
      {/each}
    </ul>
  </div>
  {#if effects.error && editable}
    <p class="muted small padded">No effects: {effects.error.message} {effects.error.hint}</p>
  {/if}
</Panel>

<style>
  .find {
    padding: 0 12px 0 20px;
  }

  .find > :global(:first-child) {
    flex: 1;
  }

  .key {
    gap: 14px;
    padding: 8px 12px 6px 24px;
  }

  .scale {
    width: 88px;
  }

  ul {
    scroll-padding: 10px;
  }

  label {
    grid-template-columns: 15px 7px minmax(0, 1fr) 12px 88px;
  }

  label:hover,
  label:has(:focus-visible) {
    background: var(--hover);
  }

  /* Most boxes are ticked, so they are quiet, and the accent is left for the causes. */
  input[type="checkbox"]:checked {
    border-color: var(--control);
    background: var(--surface);
  }

  input[type="checkbox"]:checked::after {
    background: var(--ink);
  }

  .out .title {
    color: var(--muted);
    text-decoration: line-through;
  }

  .quote {
    height: 12px;
    font-size: 20px;
    font-weight: 700;
    line-height: 22px;
  }

  .effect {
    display: grid;
    align-items: center;
    height: 100%;
    background: linear-gradient(var(--line-strong) 0 0) 0 / 1px 100% no-repeat;
  }

  .effect span {
    min-width: 1px;
    height: 8px;
    border-radius: 2px;
    background: var(--control);
  }

  .effect .cause {
    background: var(--chart-accent);
  }
</style>
