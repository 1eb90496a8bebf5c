<!-- The participant's page in the workbench's own window, for one person after another. -->
<script lang="ts">
  import { call } from "../../api/call";
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Participant from "../../participant/Participant.svelte";
  import { Session } from "../../participant/session.svelte";
  import { kiosk, leftIn, type Booth } from "./booth.svelte";
  import PinField from "./PinField.svelte";

  const LONGEST_TIMER_MS = 2 ** 31 - 1;

  let { booth }: { booth: Booth } = $props();
  let leaving = $state(false);
  let pin = $state("");
  let problem = $state<string | null>(null);

  const session = $derived.by(() => {
    const { project, study, token } = booth;
    return new Session((action) => call("VisitStudy", { project, study, visit: { token, prolific: null, action } }));
  });

  $effect(() => {
    if (session.sitting?.stage.kind !== "rating") return;
    const timer = setTimeout(() => turnTo(booth), Math.min(60_000 * booth.idleMinutes, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  });

  const left = $derived(leftIn(booth));
  const time = (at: number): string => new Date(at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

  /** A sitting that is under way gives up its slot, and can be gone on with. */
  async function turnTo(next: Booth | null): Promise<void> {
    const [{ project, study, token }, stage] = [booth, session.sitting?.stage];
    if (stage?.kind === "rating") {
      session.stop();
      if (stage.step > 0) kiosk.remember(booth, stage.step, stage.steps);
      // Should this fail, the slot comes free as a silent rater's does.
      const visit = { token, prolific: null, action: { kind: "leave" } } as const;
      await call("VisitStudy", { project, study, visit }).catch(() => null);
    }
    kiosk.turnTo(next);
  }

  function onsubmit(): void {
    if (pin === booth.pin) void turnTo(null);
    else [pin, problem] = ["", "That is not the PIN."];
  }

  function onclose(): void {
    [leaving, pin, problem] = [false, "", null];
  }
</script>

<!-- The web view's own menu offers to go back, or to inspect the page. -->
<svelte:window oncontextmenu={(event) => event.preventDefault()} />

<main class="scroll">
  {#key session}
    <Participant {session} onnext={() => turnTo(booth)}>
      {#if left.length}
        <section class="stack left" aria-label="Sittings that were broken off">
          <p class="minor">Did you begin already? Go on with your own sitting.</p>
          {#each left as { token, step, steps, at } (token)}
            <button type="button" class="action" onclick={() => kiosk.turnTo(booth, token)}>
              {step} of {steps} answered, left {time(at)}
            </button>
          {/each}
        </section>
      {/if}
    </Participant>
  {/key}
  <div class="leave"><Button kind="quiet" onclick={() => (leaving = true)}>Leave the kiosk</Button></div>
</main>

{#if leaving}
  <!-- svelte-ignore a11y_no_static_element_interactions -->
  <div onkeydown={(event) => event.stopPropagation()}>
    <Dialog title="Leave the kiosk" action="Leave" {onsubmit} {onclose}>
      <PinField hint="The organiser chose it." {problem} bind:pin />
    </Dialog>
  </div>
{/if}

<style>
  main {
    display: flex;
    flex-direction: column;
    justify-content: space-between;
    height: 100%;
  }

  .left {
    margin-top: 16px;
    padding-top: 16px;
    border-top: 1px solid var(--line);
  }

  .leave {
    padding: 8px;
  }
</style>
