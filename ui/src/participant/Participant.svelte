<!-- A study from consent to the completion code: on its own page, in the kiosk, and in the preview. -->
<script lang="ts">
  import { onMount, type Snippet } from "svelte";

  import { announce } from "./keys";
  import Rating from "./Rating.svelte";
  import type { Session } from "./session.svelte";

  interface Props {
    session: Session;
    fromProlific?: boolean;
    /** Where one device serves many people, this readies it for the next. */
    onnext?: () => void;
    /** Shown to whoever has not begun. */
    children?: Snippet;
  }

  let { session, fromProlific = false, onnext, children }: Props = $props();
  let declined = $state(false);
  const stage = $derived(session.sitting?.stage);
  const ended = $derived(declined || (stage && stage.kind !== "consent" && stage.kind !== "rating"));
  const AWAITED: Record<string, string> = {
    answer: "Your answer is not stored yet",
    withdraw: "Your answers are not deleted yet",
  };
  const awaited = $derived(AWAITED[session.pending?.kind ?? ""] ?? "No connection");

  const CLEARS_AFTER_MS = 60_000;

  // The next person at a shared device must not find the last one's code.
  const clears = $derived(Boolean(onnext && ended));
  $effect(() => {
    if (!clears) return;
    const timer = setTimeout(() => onnext?.(), CLEARS_AFTER_MS);
    return () => clearTimeout(timer);
  });

  onMount(() => {
    void session.act({ kind: "look" });
    return () => session.stop();
  });
</script>

{#snippet farewell(heading: string, text: string)}
  <h2 tabindex="-1" {@attach announce}>{heading}</h2>
  <p>{text}</p>
  {#if fromProlific}<p>Please go back to Prolific and return your submission.</p>{/if}
{/snippet}

<svelte:head><title>{session.sitting?.title ?? "Study"}</title></svelte:head>

<div class="participant stack gap-16 centered">
  <h1 class={{ minor: stage?.kind !== "consent" || declined }} dir="auto">{session.sitting?.title ?? "Study"}</h1>

  {#if session.refusal}
    <h2 tabindex="-1" {@attach announce}>{session.refusal.message}</h2>
    <p>{session.refusal.hint}</p>
    <button type="button" class="action" onclick={() => session.act({ kind: "look" })}>Try again</button>
  {:else if !stage}
    <p class="minor" aria-busy="true">Loading…</p>
  {:else if declined}
    {@render farewell("Thank you anyway", "Nothing about you has been stored.")}
  {:else if stage.kind === "consent"}
    <p class="lines" dir="auto">{stage.text}</p>
    <p>There are {stage.steps} questions, among them some for practice and some that check you are reading.</p>
    <div class="row wrap">
      <button type="button" class="action main" onclick={() => session.act({ kind: "join" })}>I agree, begin</button>
      <!-- A request to join that is under way may yet be stored. -->
      <button type="button" class="action" disabled={session.pending !== null} onclick={() => (declined = true)}>
        I do not agree
      </button>
    </div>
  {:else if stage.kind === "rating"}
    <Rating {session} {stage} {onnext} />
  {:else if stage.kind === "finished"}
    <h2 tabindex="-1" {@attach announce}>Thank you. Your answers are stored.</h2>
    <p class="card padded stack gap-0 code">
      <span class="minor">Your completion code</span><strong>{stage.code}</strong>
    </p>
    {#if stage.return_url}
      <a class="action main" href={stage.return_url} rel="noreferrer">Return to Prolific</a>
    {/if}
    <p class="minor">To have your answers deleted later, give the organiser this name: {stage.pseudonym}</p>
  {:else if stage.kind === "withdrawn"}
    {@render farewell("Your answers are deleted", "Nothing about you is stored any longer.")}
  {:else}
    {@render farewell("You can’t join just now", stage.why)}
  {/if}

  {#if !declined && (stage?.kind === "consent" || stage?.kind === "unavailable")}{@render children?.()}{/if}

  {#if onnext && (ended || session.refusal)}
    <button type="button" class="action" onclick={onnext}>Next participant</button>
    {#if clears}<p class="minor">This screen clears by itself after a minute.</p>{/if}
  {/if}

  <div class="news" role="status">
    {#if session.retrying}
      <p>{awaited}. Keep this page open, and it will go on by itself.</p>
    {:else if session.sitting?.overtaken}
      <p>That question was answered in another window. This is where you are now.</p>
    {/if}
  </div>
</div>

<style>
  .participant {
    container-type: inline-size;
    max-width: 760px;
    padding: clamp(14px, 4vw, 48px) 16px 16px;
    font-size: 1rem;
  }

  h1 {
    font-size: 1.6em;
    letter-spacing: -0.02em;
    line-height: 1.25;
    overflow-wrap: anywhere;
  }

  .participant :global(h2) {
    outline: none;
    font-size: 1.25em;
    line-height: 1.3;
  }

  .participant :global(.minor) {
    color: var(--muted);
    font-size: 0.85em;
    letter-spacing: 0;
  }

  .participant :global(.action) {
    align-self: start;
    padding: 11px 20px;
    border: 1px solid var(--control);
    border-radius: var(--radius-large);
    background: var(--raised);
    font-weight: 500;
  }

  .participant :global(.action:disabled) {
    opacity: 0.5;
  }

  .participant :global(.main) {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }

  .code strong {
    font: 600 1.6em var(--mono);
    user-select: all;
  }

  .news {
    position: sticky;
    bottom: 12px;
  }

  .news p {
    padding: 10px 14px;
    border: 1px solid var(--warn);
    border-radius: var(--radius-large);
    background: var(--warn-wash);
    font-size: 0.9em;
  }
</style>
