<!-- Every factor's real effect as a bar, with a switch that undoes it. Nothing that is stored changes. -->
<script lang="ts">
  import { query, type DecisionView, type ExplanationView, type ReasonsCase } from "../../api";
  import { Badge, Button, Loaded, Section } from "../../components";
  import { count, counted, percent } from "../../format";
  import { toggled } from "../../lists";
  import { effectOf } from "./effects";

  interface Props {
    project: string;
    view: ReasonsCase;
    decision: DecisionView;
    explanation: ExplanationView | undefined;
  }

  let { project, view, decision, explanation }: Props = $props();
  let undone = $state<string[]>([]);

  const { factors, floor, prompt, scale, factor_count } = $derived(decision);
  const named = $derived(explanation?.named ?? []);
  const read = $derived(view.explanations.filter(({ read_by }) => read_by !== null));
  const chosen = $derived(factors.filter(({ key }) => undone.includes(key)));
  const asked = query(
    "ReasonsUndo",
    () =>
      undone.length && prompt === null ? { project, case: view.case, system: view.system, factors: undone } : null,
    { delay: 60 },
  );

  const ends = $derived([0, floor ?? 0, ...factors.map(({ effect }) => effect)]);
  const least = $derived(Math.min(...ends));
  const span = $derived(Math.max(...ends) - least || 1);
  const place = (effect: number): string => `${(100 * (effect - least)) / span}%`;
  const part = $derived(
    factors.length < factor_count ? ` Of ${count(factor_count)} factors, these are the strongest and the named.` : "",
  );
</script>

{#snippet outcome(effect: number, sentence: string)}
  <div>
    <p class="muted small">Effect of undoing {counted(undone.length, "factor")}</p>
    <strong class="figures total">{effectOf(effect, decision)}</strong>
  </div>
  <p>{sentence}</p>
{/snippet}

<Section title="What really decided it" lead="A factor’s effect is {scale}.{part}">
  {#snippet actions()}
    <Button kind="quiet" disabled={!undone.length} onclick={() => (undone = [])}>Put all back</Button>
    <Button disabled={!named.length} onclick={() => (undone = [...named])}>Undo what it named</Button>
    <Button disabled={!named.length} onclick={() => (undone = factors.slice(0, named.length).map(({ key }) => key))}>
      Undo the strongest{named.length > 1 ? ` ${named.length}` : ""}
    </Button>
  {/snippet}
  <div class="card split">
    <ul aria-label="Factors">
      {#each factors as { key, label, value, kind, effect } (key)}
        {const isNamed = $derived(named.includes(key))}
        {const isTop = $derived(key === explanation?.top)}
        {const detail = $derived(value ?? (prompt !== null && kind !== key ? kind : null))}
        <li>
          <label class={{ named: isNamed, hidden: isTop && explanation?.names_top === false }}>
            <input
              type="checkbox"
              role="switch"
              aria-label="Undo {label}"
              checked={undone.includes(key)}
              onchange={(event) => (undone = toggled(undone, key, event.currentTarget.checked))}
            />
            <span>
              <span class={{ medium: isNamed }}>{label}</span>
              {#if detail}<span class="muted small">· {detail}</span>{/if}
            </span>
            <span class="row gap-4 tags small">
              {#if isTop}<Badge verdict={explanation?.names_top === false ? "failed" : "neutral"}>
                  Main cause
                </Badge>{/if}
              {#if isNamed}<span class="accent medium">Named</span>{/if}
            </span>
            <span class="plot" aria-hidden="true">
              <span class="zero" style:left={place(0)}></span>
              <span class="effect" style:left={place(Math.min(0, effect))} style:width={place(least + Math.abs(effect))}
              ></span>
              {#if floor !== null}<span class="floor" style:left={place(floor)}></span>{/if}
            </span>
            <span class="number nowrap">
              {effectOf(effect, decision)}
              {#if read.length > 1}
                <span class="detail">
                  {read.filter((one) => one.named.includes(key)).length} of {read.length} name it
                </span>
              {/if}
            </span>
          </label>
        </li>
      {/each}
    </ul>
    <div class="padded subtle line-left side">
      <div class="stack">
        <div class="stack" role="status">
          {#if !undone.length}
            <p class="muted">
              Switch a factor to undo it{prompt === null ? ", and the model is asked again" : ""}.
            </p>
          {:else if prompt === null}
            <Loaded answer={asked} waiting="Asking the model…" lines={3}>
              {#snippet children({ effect, sentence })}{@render outcome(effect, sentence)}{/snippet}
            </Loaded>
          {:else}
            {@render outcome(
              chosen.reduce((sum, { effect }) => sum + effect, 0),
              chosen.length > 1
                ? `Edited one at a time, they change ${chosen.map(({ effect }) => percent(effect)).join(" + ")} of the answers.`
                : "That share of the answers changes when it is edited.",
            )}
          {/if}
        </div>
        {#if floor !== null}
          <p class="muted small divided">
            The dashed line is the floor: asking again, with nothing edited, changes {percent(floor)} of the answers.
          </p>
        {/if}
      </div>
    </div>
  </div>
</Section>

<style>
  .split {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 230px;
  }

  .side {
    border-radius: 0 var(--radius-large) var(--radius-large) 0;
  }

  .side > div {
    position: sticky;
    top: 14px;
  }

  .total {
    font-size: 24px;
  }

  ul {
    display: grid;
    grid-template-columns: auto fit-content(45%) auto minmax(60px, 1fr) auto;
    align-content: start;
    column-gap: 12px;
    padding: 6px 0;
  }

  li,
  label {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
  }

  label {
    min-height: 30px;
    padding: 0 16px;
    cursor: pointer;
  }

  label:hover {
    background: var(--hover);
  }

  label > span:not(.plot) {
    padding: 3px 0;
  }

  .tags {
    justify-content: end;
  }

  .plot {
    position: relative;
    align-self: stretch;
  }

  .plot span {
    position: absolute;
    top: 0;
    bottom: 0;
  }

  .zero {
    border-left: 1px solid var(--line-strong);
  }

  .floor {
    border-left: 1px dashed var(--ink);
  }

  .effect {
    height: 10px;
    margin: auto 0;
    border-radius: 2px;
    background: var(--control);
    opacity: 0.6;
  }

  .named .effect {
    background: var(--chart-accent);
    opacity: 1;
  }

  .hidden .effect {
    background: var(--bad);
    opacity: 1;
  }

  input[role="switch"] {
    place-content: center start;
    width: 26px;
    padding: 0 2px;
    border-radius: 8px;
  }

  input[role="switch"]::after {
    width: 9px;
    height: 9px;
    border-radius: 50%;
    background: var(--control);
    clip-path: none;
    content: "";
  }

  input[role="switch"]:checked {
    place-content: center end;
  }

  input[role="switch"]:checked::after {
    background: var(--on-accent);
  }
</style>
