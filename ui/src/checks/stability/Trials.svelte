<!-- A narrator's answers for one user: the grid to choose from, and the chosen one beside its original. -->
<script lang="ts">
  import { query } from "../../api/query.svelte";
  import type { ItemView, Retellings, StabilityCase, Trial } from "../../api/types";
  import Badge from "../../components/Badge.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Segments from "../../components/Segments.svelte";
  import { amount, count } from "../../format";
  import type { Project } from "../../shell/project.svelte";
  import Grid from "./Grid.svelte";
  import Side from "./Side.svelte";
  import { groupOf, titleOf, worst } from "./trials";

  interface Props {
    project: Project;
    view: StabilityCase;
    told: Retellings;
    target: ItemView;
    /** The kind, or kind and level, that the list of cases was about. */
    group: string | undefined;
  }

  let { project, view, told, target, group }: Props = $props();
  let picked = $state.raw<Trial | null>(null);

  const find = (wanted: string, repeat: number) =>
    told.answers.find(({ trial }) => groupOf(trial) === wanted && trial.repeat === repeat);
  const answer = $derived((picked && find(groupOf(picked), picked.repeat)) ?? worst(told.answers, group));
  const pair = query(
    "StabilityTrial",
    () => (answer ? { project: project.path, case: view.case, narrator: told.narrator, trial: answer.trial } : null),
    { revision: () => project.revision },
  );
  const repeats = $derived([...new Set(told.answers.map(({ trial }) => trial.repeat))]);
</script>

{#if answer}
  {const { trial, robustness, same_reason, same_prompt, responded } = $derived(answer)}
  {const again = $derived(find("asked again", trial.repeat)?.robustness ?? null)}
  <div class="trials">
    <div class="stack choose">
      <div>
        <p class="muted small">Recommended</p>
        <h2 class="target">{target.title}</h2>
        <p class="muted">{target.details}</p>
      </div>
      <Grid {view} {told} chosen={groupOf(trial)} choose={(to) => (picked = worst(told.answers, to)?.trial ?? null)} />
    </div>

    <section class="pair" aria-label="The two explanations">
      <div class="stack head">
        <div class="row wrap">
          <h2 class="grow">{titleOf(trial)}</h2>
          {#if repeats.length > 1}
            <span class="muted small">Repeat</span>
            <Segments
              label="Repeat"
              options={repeats.map((repeat) => [repeat, String(repeat)])}
              bind:value={() => trial.repeat, (repeat) => (picked = { ...trial, repeat })}
            />
          {/if}
        </div>
        <p class="muted prose">
          {pair.value?.change ?? "\u00a0"}
          {#if pair.value?.rank && trial.purpose !== "repeat"}
            {target.title} is {pair.value.rank === 1 ? "still first" : `now at rank ${count(pair.value.rank)}`}.
          {/if}
        </p>
        <div class="row wrap facts" role="status">
          {#if robustness === null}
            <Badge>Unscored</Badge>
          {:else}
            <span>
              <span class="muted">Likeness</span> <strong class="figures">{amount(robustness, "score")}</strong>
            </span>
            {#if trial.purpose !== "repeat"}
              <span>
                <span class="muted">Asked again</span> <strong class="figures">{amount(again, "score")}</strong>
              </span>
            {/if}
          {/if}
          {#if responded !== null}
            <Badge verdict={responded ? "passed" : "warning"}>
              {responded ? "Moves to the new causes" : "Misses the new causes"}
            </Badge>
          {:else if same_reason !== null}
            {const asItShould = $derived(same_reason !== (trial.purpose === "responsiveness"))}
            <Badge verdict={asItShould ? "passed" : "warning"}>{same_reason ? "Same reason" : "Another reason"}</Badge>
          {:else if robustness !== null}
            <Badge verdict="warning" hint="Whyso reads attributes and titles.">No reason was read</Badge>
          {/if}
          {#if same_prompt && trial.purpose !== "repeat"}
            <Badge hint="The narrator was shown the same as for the original.">Never reached the narrator</Badge>
          {/if}
        </div>
      </div>
      <Loaded answer={pair} waiting="Reading the two histories…" lines={8} padded>
        {#snippet children({ before, after })}
          <div class="sides">
            <Side title="Original" side={before} reason={find("original", trial.repeat)?.reason ?? null} />
            <Side
              title={trial.purpose === "repeat" ? "Asked again" : "Changed"}
              side={after}
              reason={answer.reason}
              changed
            />
          </div>
        {/snippet}
      </Loaded>
    </section>
  </div>
{/if}

<style>
  .trials {
    display: grid;
    flex: 1;
    grid-template-columns: 340px minmax(0, 1fr);
  }

  .choose {
    gap: 20px;
    padding: 16px 20px;
    border-right: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  .target {
    margin: 2px 0;
    font-size: 18px;
  }

  .pair {
    display: flex;
    flex-direction: column;
  }

  .head {
    gap: 4px;
    padding: 14px 20px;
  }

  .facts {
    gap: 6px 14px;
    margin-top: 6px;
  }

  .sides {
    display: grid;
    flex: 1;
    grid-template: auto auto 1fr / repeat(2, minmax(0, 1fr));
    border-top: 1px solid var(--line);
  }

  @media (width < 1100px) {
    .trials {
      grid-template-columns: minmax(0, 1fr);
    }

    .choose {
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }
  }
</style>
