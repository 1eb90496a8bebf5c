<!-- The questions, with progress, undo and a way out. -->
<script lang="ts">
  import type { StudyStage } from "../api/types";
  import { announce, keyOf } from "./keys";
  import Question from "./Question.svelte";
  import type { Session } from "./session.svelte";

  interface Props {
    session: Session;
    stage: StudyStage & { kind: "rating" };
    /** Where one device serves many people, this readies it for the next. */
    onnext?: (() => void) | undefined;
  }

  let { session, stage, onnext }: Props = $props();
  let keys = $state(true);
  let leaving = $state(false);

  const screen = $derived(session.practised?.screen ?? stage.screen);
  const step = $derived(stage.step - (session.practised ? 1 : 0));
  const position = $derived(screen ? `Question ${step + 1} of ${stage.steps}` : "All answered");
  const chosen = $derived(session.pending?.kind === "answer" ? session.pending.place : session.practised?.place);

  function goOn(): void {
    session.stay();
    leaving = false;
  }

  function onkeydown(event: KeyboardEvent): void {
    const typing = event.target instanceof Element && event.target.closest("input:not([type=checkbox])");
    if (!keys || leaving || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const place = screen?.options.findIndex((_, at, all) => keyOf(at, all.length) === key) ?? -1;
    if (key === "u") session.undo();
    else if (place >= 0) session.answer(place);
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

{#if leaving}
  <h2 tabindex="-1" {@attach announce}>Stop taking part?</h2>
  <p>
    Your answers will be deleted, and you will get no completion code.
    {#if !onnext}To take a break instead, just come back later.{/if}
  </p>
  <div class="row wrap">
    <button type="button" class="action main" onclick={goOn}>Go on with the study</button>
    <button
      type="button"
      class="action"
      disabled={session.pending?.kind === "withdraw"}
      onclick={() => session.withdraw()}
    >
      Stop and delete
    </button>
  </div>
{:else}
  <div>
    <p class="row minor figures">
      <span class="grow">{position}</span>
      {#if screen?.lesson}<strong class="accent">Practice</strong>{/if}
    </p>
    <div class="track" role="progressbar" aria-label="Progress" aria-valuemax={stage.steps} aria-valuenow={step}>
      <span style:width="{(100 * step) / stage.steps}%"></span>
    </div>
  </div>

  {#if screen}
    {#key step}
      <Question {screen} {position} {keys} chosen={chosen ?? null} onchoose={(place) => session.answer(place)} />
    {/key}
  {:else}
    <h2 tabindex="-1" {@attach announce}>That was the last question</h2>
    <p>Finish to hand in your answers and get your completion code. They can’t be changed after that.</p>
    <button type="button" class="action main" onclick={() => session.act({ kind: "finish" })}>Finish</button>
  {/if}

  {#if session.practised && screen?.lesson}
    {const [expected, why] = $derived(screen.lesson)}
    <div class="card washed stack padded">
      <p id="lesson">
        <strong>
          {session.practised.place === expected ? "Yes" : "Not quite"}: we expected “{screen.options[expected]?.label}”.
        </strong>
        {why}
      </p>
      <button
        type="button"
        class="action main"
        aria-describedby="lesson"
        onclick={() => session.leaveLesson()}
        {@attach (button) => button.focus()}
      >
        Continue
      </button>
    </div>
  {/if}

  <div class="row wrap minor tools nowrap">
    <button type="button" class="row" disabled={stage.step === 0} onclick={() => session.undo()}>
      {#if keys}<kbd aria-hidden="true">U</kbd>{/if}Undo
    </button>
    <label class="row grow"><input type="checkbox" bind:checked={keys} />Answer by keys</label>
    {#if onnext}<button type="button" disabled={session.pending !== null} onclick={onnext}>
        I am someone else
      </button>{/if}
    <button type="button" onclick={() => (leaving = true)}>Stop taking part</button>
  </div>
{/if}

<style>
  .tools {
    gap: 0 20px;
  }

  .tools > * {
    min-width: fit-content;
    min-height: 44px;
  }

  .tools :disabled {
    opacity: 0.5;
  }

  .tools button:hover:not(:disabled) {
    color: var(--ink);
  }

  @media (hover: none) {
    kbd,
    label {
      display: none;
    }
  }
</style>
