<!-- A narrator's answers for one user: the grid to choose from, and the chosen one beside its original. -->
<script lang="ts">
  import { query, type ItemView, type Retellings, type StabilityCase, type Trial } from "../../api";
  import { Badge, Loaded, Segments } from "../../components";
  import { amount, capitalised, count } from "../../format";
  import type { Project } from "../../shell/project.svelte";
  import Grid from "./Grid.svelte";
  import Side from "./Side.svelte";
  import { groupOf, worst } from "./trials";

  interface Props {
    project: Project;
    view: StabilityCase;
    narration: Retellings;
    target: ItemView;
    /** The kind, or kind and level, that the list of cases was about. */
    group: string | undefined;
    /** Told the group of the trial that is shown. */
    onshow: (group: string | undefined) => void;
  }

  let { project, view, narration, target, group, onshow }: Props = $props();
  let picked = $state.raw<Trial | null>(null);

  const find = (wanted: string, repeat: number) =>
    narration.answers.find(({ trial }) => groupOf(trial) === wanted && trial.repeat === repeat);
  const answer = $derived((picked && find(groupOf(picked), picked.repeat)) ?? worst(narration.answers, group));
  const pair = query(
    "StabilityTrial",
    () =>
      answer ? { project: project.path, case: view.case, narrator: narration.narrator, trial: answer.trial } : null,
    { revision: () => project.revision },
  );
  const repeats = $derived([...new Set(narration.answers.map(({ trial }) => trial.repeat))]);

  $effect(() => {
    onshow(answer && groupOf(answer.trial));
    return () => onshow(undefined);
  });
</script>

{#if answer}
  {const { trial, robustness, same_reason, same_prompt, responded } = $derived(answer)}
  {const again = $derived(find("asked again", trial.repeat)?.robustness ?? null)}
  <div class="trials">
    <div class="stack gap-20 part choose">
      <div>
        <p class="muted small">Recommended</p>
        <h2 class="headline">{target.title}</h2>
        <p class="muted">{target.details}</p>
      </div>
      <Grid
        {view}
        {narration}
        chosen={groupOf(trial)}
        choose={(to) => (picked = worst(narration.answers, to)?.trial ?? null)}
      />
    </div>

    <section class="stack gap-0" aria-label="The two explanations">
      <div class="stack gap-4 part">
        <div class="row wrap">
          <h2 class="grow">{capitalised(groupOf(trial))}</h2>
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
        <div class="row wrap gap-10 spaced" role="status">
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
            <Badge hint="The writer was shown the same as for the original.">Never reached the writer</Badge>
          {/if}
        </div>
      </div>
      <Loaded answer={pair} waiting="Reading the two histories…" lines={8} padded>
        {#snippet children({ before, after })}
          <div class="sides line-above">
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
    border-right: 1px solid var(--line);
  }

  .sides {
    display: grid;
    flex: 1;
    grid-template: auto auto 1fr / repeat(2, minmax(0, 1fr));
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
