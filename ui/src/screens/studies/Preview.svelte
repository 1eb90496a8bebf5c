<!-- The first rater's screens, on the participant's own page. Nothing is stored. -->
<script lang="ts">
  import type { StudyAction, StudyScreen, StudySettings, StudyStage } from "../../api";
  import { Dialog } from "../../components";
  import Participant from "../../participant/Participant.svelte";
  import { Session } from "../../participant/session.svelte";

  let { settings, screens, onclose }: { settings: StudySettings; screens: StudyScreen[]; onclose: () => void } =
    $props();
  let step = 0;

  function after({ kind }: StudyAction): StudyStage {
    if (kind === "look") return { kind: "consent", text: settings.consent, steps: screens.length };
    if (kind === "finish") return { kind: "finished", code: "PREVIEW", pseudonym: "r-preview", return_url: null };
    if (kind === "withdraw") return { kind: "withdrawn" };
    step += { join: 0, stay: 0, leave: 0, answer: 1, undo: -1 }[kind];
    return { kind: "rating", turn: 0, step, steps: screens.length, screen: screens[step] ?? null };
  }

  const session = new Session(async (action) => ({ title: settings.title, stage: after(action), overtaken: false }));
</script>

<Dialog wide title="Preview: nothing is stored" {onclose}>
  <div class="card scroll"><Participant {session} /></div>
</Dialog>

<style>
  div {
    height: min(620px, 100vh - 220px);
    background: var(--backdrop);
  }
</style>
