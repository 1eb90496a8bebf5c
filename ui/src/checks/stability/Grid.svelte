<!-- How alike the narrator's answers are to the original, by kind and level of noise, and under the controls. -->
<script lang="ts">
  import type { Retellings, StabilityCase } from "../../api";
  import { amount, capitalised } from "../../format";
  import { groupOf, meanScore, shareChanged } from "./trials";

  interface Props {
    view: StabilityCase;
    narration: Retellings;
    /** A group, such as "noise, level 3". */
    chosen: string;
    choose: (group: string) => void;
  }

  let { view, narration, chosen, choose }: Props = $props();
  const controls = [
    ["asked again", "The same history: the most to expect."],
    ["causes replaced", "Here the reason should move to the new causes."],
  ] as const;
</script>

{#snippet cell(group: string)}
  {const answers = $derived(narration.answers.filter(({ trial }) => groupOf(trial) === group))}
  {const score = $derived(meanScore(answers))}
  {const changed = $derived(shareChanged(answers))}
  <button
    type="button"
    class="figures small center"
    style:--shade="{45 * changed}%"
    aria-pressed={group === chosen}
    aria-label="{capitalised(group)}: {score === null ? 'unscored' : amount(score, 'score')}{changed
      ? ', with another reason'
      : ''}"
    onclick={() => choose(group)}
  >
    {amount(score, "score")}
  </button>
{/snippet}

<div>
  <h3>Likeness to the original</h3>
  <p class="muted small">From 0 to 1, by level of noise. Shaded where the reason changed. A dash is unscored.</p>
  <table class="even spaced">
    <thead>
      <tr>
        <th scope="col"><span class="unseen">Kind of noise</span></th>
        {#each view.levels as level (level)}<th scope="col"><span class="unseen">Level</span> {level}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each view.kinds as kind (kind)}
        <tr>
          <th scope="row">{capitalised(kind)}</th>
          {#each view.levels as level (level)}<td>{@render cell(`${kind}, level ${level}`)}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<div class="controls divided">
  {#each controls as [group, meaning] (group)}
    <p>{capitalised(group)}<span class="muted small">{meaning}</span></p>
    {@render cell(group)}
  {/each}
  <p>
    Unrelated
    <span class="muted small">
      {narration.unrelated_text === null
        ? "No explanation for another user."
        : `For another user: “${narration.unrelated_text}”`}
    </span>
  </p>
  <span class="figures small center floor">{amount(narration.unrelated, "score")}</span>
</div>

<style>
  table :is(th, td) {
    padding: 1px;
    border: 0;
    background: none;
  }

  thead th {
    text-align: center;
  }

  thead th:first-child {
    width: 68px;
  }

  button {
    width: 100%;
    height: 30px;
    border-radius: 4px;
    background: color-mix(in srgb, var(--chart-accent) var(--shade), var(--hover));
  }

  button:hover {
    box-shadow: inset 0 0 0 1px var(--control);
  }

  button[aria-pressed="true"] {
    box-shadow: inset 0 0 0 2px var(--ink);
    font-weight: 600;
  }

  .controls {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 45px;
    align-items: start;
    gap: 12px;
  }

  .controls p span {
    display: block;
  }

  .floor {
    line-height: 30px;
  }
</style>
