<!-- What was recommended, what causes it, and the sentence that explains it. -->
<script lang="ts">
  import type { FaithfulnessCase, GradeView, ItemView, NarrativeView, RemovalView } from "../../api";
  import { Badge, tip } from "../../components";
  import { amount, capitalised, count } from "../../format";
  import Calls from "../../screens/narrators/Calls.svelte";
  import { standing } from "./removal";
  import Target from "./Target.svelte";

  interface Props {
    project: string;
    view: FaithfulnessCase;
    target: ItemView;
    removal: RemovalView;
    narrative: NarrativeView | undefined;
    grade: GradeView | undefined;
  }

  let { project, view, target, removal, narrative, grade }: Props = $props();
  const { verdict, label, sentence } = $derived(standing(removal));
  const score = (value: number | null): string => amount(value, "score");

  const scores = $derived.by(() => {
    if (!grade) return [];
    const criteria = Object.entries(grade.quality ?? {}) as [string, number][];
    const quality = criteria.length ? criteria.reduce((sum, [, value]) => sum + value, 0) / criteria.length : null;
    const random = grade.informativeness_null;
    const each = criteria.map(([name, value]) => `${capitalised(name)} ${score(value)}`).join("\n");
    return [
      ["Correctness", grade.correctness, "The share of the causes that the sentence fits."],
      ["Informativeness", grade.informativeness, "How much better it fits the causes than the rest of the history."],
      ["On random sets", random, "The same sentence’s informativeness on random sets of this size."],
      ["Linguistic quality", quality, each],
    ].filter(([, value]) => value !== null) as [string, number, string][];
  });
</script>

<div class="summary">
  <div class="part">
    <Target {view} {target} />
    <p class="row wrap spaced">
      {#if removal.status === "found"}
        <span>
          {#if removal.rank_after === null}
            Leaves the top {view.top_k}
          {:else}
            <strong>Rank {view.rank} → {count(removal.rank_after)}</strong>
          {/if}
          without the {count(removal.removed.length)} marked
        </span>
      {/if}
      <Badge {verdict}>{label}</Badge>
    </p>
    <p class="muted small">{sentence}</p>
  </div>

  {#if narrative}
    <div class="narrative part line-left">
      <p class="muted small">Explanation by {narrative.narrator}</p>
      {#if narrative.text === null}
        <p class="muted">No sentence was written: {narrative.reason ?? "no reason was given"}.</p>
      {:else}
        <blockquote class="headline accent medium">“{narrative.text}”</blockquote>
        {#if narrative.reason}<p class="muted">Not graded against the causes: {narrative.reason}.</p>{/if}
        <p class="prose">{grade?.account}</p>
        <dl class="row wrap small spaced">
          {#each scores as [name, value, meaning] (name)}
            <div class="row gap-4" {@attach tip(meaning)}>
              <dt class="muted">{name}</dt>
              <dd class="figures"><strong>{score(value)}</strong></dd>
            </div>
          {/each}
        </dl>
      {/if}
      {#if narrative.calls.length || grade?.calls.length}
        <div class="row wrap spaced">
          <Calls {project} keys={narrative.calls} title="Writer" />
          <Calls {project} keys={grade?.calls ?? []} title="Judge" />
        </div>
      {/if}
    </div>
  {/if}
</div>

<style>
  .summary {
    display: grid;
    grid-template-columns: minmax(0, 9fr) minmax(0, 11fr);
  }

  dl {
    gap: 2px 16px;
  }

  @media (width < 1180px) {
    .summary {
      grid-template-columns: minmax(0, 3fr) minmax(0, 4fr);
    }

    .narrative {
      border-left: 0;
    }
  }

  @media (width < 860px) {
    .summary {
      grid-template-columns: minmax(0, 1fr);
    }

    .narrative {
      border-top: 1px solid var(--line);
    }
  }
</style>
