<!-- The participant's page in the workbench's own window, for one person after another. -->
<script lang="ts">
  import { call } from "../../api";
  import { Button, Dialog, TextField } from "../../components";
  import Participant from "../../participant/Participant.svelte";
  import { Session } from "../../participant/session.svelte";
  import { kiosk, leftIn, type KioskSetup } from "./kiosk-mode.svelte";

  const LONGEST_TIMER_MS = 2 ** 31 - 1;

  let { setup }: { setup: KioskSetup } = $props();
  let leaving = $state(false);
  let pin = $state<string | null>(null);
  let problem = $state<string | null>(null);

  const session = $derived.by(() => {
    const { project, study, token } = setup;
    return new Session((action) => call("VisitStudy", { project, study, visit: { token, prolific: null, action } }));
  });

  $effect(() => {
    if (session.sitting?.stage.kind !== "rating") return;
    const timer = setTimeout(() => turnTo(setup), Math.min(60_000 * setup.idleMinutes, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  });

  const left = $derived(leftIn(setup));
  const time = (at: number): string => new Date(at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

  /** A sitting that is under way gives up its slot, and can be gone on with. */
  async function turnTo(next: KioskSetup | null): Promise<void> {
    const [{ project, study, token }, stage] = [setup, session.sitting?.stage];
    if (stage?.kind === "rating") {
      session.stop();
      if (stage.step > 0) kiosk.remember(setup, stage.step, stage.steps);
      // Should this fail, the slot comes free as a silent rater's does.
      const visit = { token, prolific: null, action: { kind: "leave" } } as const;
      await call("VisitStudy", { project, study, visit }).catch(() => null);
    }
    kiosk.turnTo(next);
  }

  function onsubmit(): void {
    if (pin === setup.pin) void turnTo(null);
    else [pin, problem] = [null, "That is not the PIN."];
  }

  function onclose(): void {
    [leaving, pin, problem] = [false, null, null];
  }
</script>

<!-- The web view's own menu offers to go back, or to inspect the page. -->
<svelte:window oncontextmenu={(event) => event.preventDefault()} />

<main class="stack gap-0 spread tall scroll">
  {#key session}
    <Participant {session} onnext={() => turnTo(setup)}>
      {#if left.length}
        <section class="stack spaced divided" aria-label="Sittings that were broken off">
          <p class="minor">Did you begin already? Go on with your own sitting.</p>
          {#each left as { token, step, steps, at } (token)}
            <button type="button" class="action" onclick={() => kiosk.turnTo(setup, token)}>
              {step} of {steps} answered, left {time(at)}
            </button>
          {/each}
        </section>
      {/if}
    </Participant>
  {/key}
  <div class="padded"><Button kind="quiet" onclick={() => (leaving = true)}>Leave the kiosk</Button></div>
</main>

{#if leaving}
  <!-- svelte-ignore a11y_no_static_element_interactions -->
  <div onkeydown={(event) => event.stopPropagation()}>
    <Dialog title="Leave the kiosk" action="Leave" {onsubmit} {onclose}>
      <TextField secret label="PIN" hint="The organiser chose it." {problem} bind:value={pin} />
    </Dialog>
  </div>
{/if}
