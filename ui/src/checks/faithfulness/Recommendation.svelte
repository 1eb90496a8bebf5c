<!-- What was recommended, what causes it, and the sentence that explains it. -->
<script lang="ts">
  import type { FaithfulnessCase, GradeView, ItemView, NarrativeView, RemovalView } from "../../api/types";
  import Badge from "../../components/Badge.svelte";
  import { tip } from "../../components/tip.svelte";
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
  /** A log has its sentence even where there is no set to grade it against. */
  const logged = $derived(
    view.narratives.find(({ method, narrator }) => method === null && narrator === narrative?.narrator)?.text,
  );
  const score = (value: number | null): string => amount(value, "score");

  const scores = $derived.by(() => {
    if (!grade) return [];
    const criteria = Object.entries(grade.quality ?? {}) as [string, number][];
    const quality = criteria.length ? criteria.reduce((sum, [, value]) => sum + value, 0) / criteria.length : null;
    return [
      ["Correctness", grade.correctness, "The share of the causes that the sentence fits."],
      ["Informativeness", grade.informativeness, "How much better it fits the causes than the rest of the history."],
      [
        "On random sets",
        grade.informativeness_null,
        "The same sentence’s informativeness on random sets of this size.",
      ],
      [
        "Linguistic quality",
        quality,
        criteria.map(([name, value]) => `${capitalised(name)} ${score(value)}`).join("\n"),
      ],
    ].filter(([, value]) => value !== null) as [string, number, string][];
  });
</script>

<div class="summary">
  <div>
    <Target {view} {target} />
    <p class="row wrap outcome">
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
    <div class="narrative">
      <p class="muted small">Explanation by {narrative.narrator}</p>
      {#if narrative.text === null}
        {#if logged}<blockquote>“{logged}”</blockquote>{/if}
        <p class="muted">
          {logged ? "Not graded" : "No sentence was written"}: {narrative.reason ?? "no reason was given"}.
        </p>
      {:else}
        <blockquote>“{narrative.text}”</blockquote>
        <p class="prose">{grade?.account}</p>
        <dl class="row wrap small">
          {#each scores as [name, value, meaning] (name)}
            <div class="row" {@attach tip(meaning)}>
              <dt class="muted">{name}</dt>
              <dd class="figures">{score(value)}</dd>
            </div>
          {/each}
        </dl>
      {/if}
      {#if narrative.calls.length || grade?.calls.length}
        <div class="row wrap calls">
          <Calls {project} keys={narrative.calls} title="Narrator" />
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
    overflow-wrap: anywhere;
  }

  .summary > div {
    padding: 16px 20px;
  }

  blockquote {
    margin: 2px 0;
    color: var(--accent-ink);
    font-size: 18px;
    font-weight: 500;
    letter-spacing: -0.015em;
    line-height: 1.35;
  }

  .narrative {
    border-left: 1px solid var(--line);
  }

  .calls {
    margin-top: 10px;
  }

  .outcome {
    margin: 10px 0 2px;
  }

  dl {
    gap: 2px 16px;
    margin-top: 10px;
  }

  dl div {
    gap: 5px;
  }

  dd {
    font-weight: 600;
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
      border-left: 0;
    }
  }
</style>
