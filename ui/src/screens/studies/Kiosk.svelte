<!-- The participant's page in the workbench's own window, for one person after another. -->
<script lang="ts">
  import { call } from "../../api/call";
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Participant from "../../participant/Participant.svelte";
  import { Session } from "../../participant/session.svelte";
  import { kiosk, type Booth } from "./booth.svelte";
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
    const timer = setTimeout(() => kiosk.turnTo(booth), Math.min(60_000 * booth.idleMinutes, LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  });

  function onsubmit(): void {
    if (pin === booth.pin) kiosk.turnTo(null);
    else [pin, problem] = ["", "That is not the PIN."];
  }

  function onclose(): void {
    [leaving, pin, problem] = [false, "", null];
  }
</script>

<!-- The web view's own menu offers to go back, or to inspect the page. -->
<svelte:window oncontextmenu={(event) => event.preventDefault()} />

<main class="scroll">
  {#key session}<Participant {session} onnext={() => kiosk.turnTo(booth)} />{/key}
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

  .leave {
    padding: 8px;
  }
</style>
