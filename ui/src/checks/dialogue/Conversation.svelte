<!-- The seeker's messages, each followed by the person's reply and the responder's, side by side. -->
<script lang="ts">
  import type { DialogueCase, ReplyRow, TurnRow } from "../../api";
  import { Badge, Button, Empty, Notice } from "../../components";
  import { Play } from "../../components/icons";
  import { counted } from "../../format";
  import type { Project } from "../../shell/project.svelte";
  import Unsaved from "../../shell/Unsaved.svelte";
  import { correctedTo, waiting, withCorrection, type Place } from "./corrections";
  import Reply from "./Reply.svelte";

  let { project, view, responder }: { project: Project; view: DialogueCase; responder: string | null } = $props();

  const planned = $derived(project.draft.dialogue?.corrections ?? view.corrections);
  const pending = $derived(waiting(view.corrections, planned));
  const replyAt = (turn: number): ReplyRow | undefined =>
    view.replies.find((reply) => reply.turn === turn && reply.responder === responder);
  const compared = $derived(
    view.turns.filter(({ turn, strategy }) => turn > 1 && strategy !== null && replyAt(turn)?.strategy != null),
  );
  const matches = $derived(compared.filter(({ turn, strategy }) => replyAt(turn)?.strategy === strategy));

  function correct(place: Place, strategy: string | null): void {
    void project.amend(({ dialogue }) => {
      if (dialogue) dialogue.corrections = withCorrection($state.snapshot(dialogue.corrections), place, strategy);
    });
  }

  function firstTitle(rows: (TurnRow | ReplyRow | undefined)[]): string {
    const turn = rows.find((row) => row?.titles.length)?.turn;
    return turn === undefined ? "names no new title" : `first names a new title at turn ${turn}`;
  }

  const story = $derived.by(() => {
    const person = `The person ${firstTitle(view.turns)}.`;
    if (responder === null) return person;
    const timing = `${person} ${responder} ${firstTitle(view.turns.map(({ turn }) => replyAt(turn)))}`;
    if (!compared.length) return `${timing}.`;
    return `${timing}, and matches the strategy in ${matches.length} of ${counted(compared.length, "turn")}.`;
  });
</script>

{#snippet reply(row: TurnRow | ReplyRow, name: string, who: string)}
  {const place = $derived({ dialogue: row.dialogue, turn: row.turn, responder: name, text: row.text })}
  <Reply
    {row}
    {who}
    project={project.path}
    strategies={view.strategies}
    readable={view.readable}
    used={correctedTo(view.corrections, place)}
    planned={correctedTo(planned, place)}
    oncorrect={project.draft.dialogue ? (strategy) => correct(place, strategy) : undefined}
  />
{/snippet}

<div class={["stack gap-16 case", { alone: responder === null }]}>
  {#if view.turn === 0}
    <Empty
      title="No recommender turn"
      text="Only the seeker speaks in this dialogue, so there is nothing to compare."
    />
    {#if view.turns[0]?.seeker}<p class="seeker lines">{view.turns[0].seeker}</p>{/if}
  {:else}
    <div>
      <div class="row">
        <h2 class="grow">{story}</h2>
        {#if view.simulated}<Badge hint="No real person said any of this.">Model-written</Badge>{/if}
      </div>
      <p class="muted">{view.annotator} Choose a tag to correct it.</p>
    </div>

    <ol class="stack gap-4" aria-label="Conversation">
      {#each view.turns as person (person.turn)}
        {const own = $derived(replyAt(person.turn))}
        {const current = $derived(person.turn === view.turn)}
        <li
          class={["stack", { current, washed: current }]}
          aria-label="Turn {person.turn}"
          aria-current={current}
          {@attach (item) => void (current && item.scrollIntoView({ block: "nearest" }))}
        >
          <div class="row gap-0">
            <span class="muted small figures turn">Turn {person.turn}</span>
            <div class="grow">
              {#if person.seeker}<p class="seeker lines">
                  <span class="unseen">The seeker: </span>{person.seeker}
                </p>{/if}
            </div>
            {#if matches.includes(person)}
              <Badge verdict="passed">Same strategy</Badge>
            {:else if compared.includes(person)}
              <Badge verdict="warning">Another strategy</Badge>
            {:else if own && person.turn === 1}
              <Badge hint="The first turn is mostly a greeting, so alignment leaves it out.">Not counted</Badge>
            {/if}
          </div>
          <div class="replies">
            {@render reply(person, "people", "The person")}
            {#if own}{@render reply(own, own.responder, own.responder)}{/if}
          </div>
          {#if person.closing}
            <p class="seeker lines closing"><span class="unseen">The seeker: </span>{person.closing}</p>
          {/if}
        </li>
      {/each}
    </ol>
  {/if}

  {#if pending}
    <div class="stack floating pending">
      <Unsaved {project} />
      <Notice urgent>
        {counted(pending, "changed tag")}
        {pending === 1 ? "waits" : "wait"} in the plan{project.edited ? ", which is not saved yet" : ""}. The findings
        stay as they are until you run it.
        {#snippet actions()}
          <Button kind="primary" icon={Play} disabled={project.audit.running} onclick={() => project.run()}>
            Run again
          </Button>
        {/snippet}
      </Notice>
    </div>
  {/if}
</div>

<style>
  .case {
    --gutter: 60px;
    max-width: 1100px;
  }

  .alone {
    max-width: 760px;
  }

  li {
    gap: 8px;
    padding: 10px 12px;
    border: 1px solid transparent;
    border-radius: var(--radius-large);
    scroll-margin: 80px;
  }

  .current {
    border-color: var(--chart-accent);
  }

  .turn {
    flex: none;
    width: var(--gutter);
  }

  .current .turn {
    color: var(--accent-ink);
    font-weight: 600;
  }

  .seeker {
    width: fit-content;
    max-width: 85%;
    padding: 6px 12px;
    border-radius: 14px 14px 14px 4px;
    background: var(--pressed);
  }

  .replies {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 10px;
  }

  .replies,
  .closing {
    margin-left: var(--gutter);
  }

  .pending {
    position: sticky;
    bottom: 16px;
  }
</style>
