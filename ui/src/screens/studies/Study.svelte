<!-- One study: its progress as raters come in, its findings, and what can be done with them. -->
<script lang="ts">
  import { call, host, query, type StudyChange } from "../../api";
  import { Button, Dialog, Loaded, Screen, TextField, toast } from "../../components";
  import { Download, Monitor } from "../../components/icons";
  import { counted } from "../../format";
  import { PAGE_SIZE } from "../../routes";
  import type { Project } from "../../shell/project.svelte";
  import ExportDialog from "../findings/ExportDialog.svelte";
  import PageView from "../findings/PageView.svelte";
  import Invite from "./Invite.svelte";
  import { kiosk } from "./kiosk-mode.svelte";
  import { polling } from "./polling.svelte";
  import Raters from "./Raters.svelte";
  import StudyBadge from "./StudyBadge.svelte";
  import Uses from "./Uses.svelte";

  let { project, name }: { project: Project; name: string } = $props();
  let offset = $state(0);
  let dialog = $state<"kiosk" | "export" | "delete" | null>(null);
  let pin = $state("");
  const onclose = (): void => void (dialog = null);

  const named = $derived({ project: project.path, study: name });
  const answer = query("Study", () => ({ ...named, offset, limit: PAGE_SIZE }), { revision: polling() });
  const study = $derived(answer.value?.state);
  const findings = query("StudyFindings", () => (study?.counted ? named : null), { revision: () => study?.revision });

  function onchange(change: StudyChange): Promise<void> {
    return toast.report(async () => {
      const notes = await call("ChangeStudy", { ...named, change });
      if (change.kind === "delete") project.replace({ screen: "studies" });
      else answer.reload();
      await project.refresh();
      return notes.join(" ") || undefined;
    });
  }

  async function importAnswers(): Promise<string | void> {
    const path = await host.choosePath({ kind: "file", title: "Answers: rater, item, answer", near: project.path });
    if (!path) return;
    const answers = await call("ImportAnswers", { ...named, path });
    answer.reload();
    await project.refresh();
    return `Imported ${counted(answers, "answer")}.`;
  }
</script>

{#snippet beside()}
  {#if study}<StudyBadge {study} />{/if}
{/snippet}

{#snippet tools()}
  {#if study}
    <Button kind="quiet" onclick={() => (dialog = "delete")}>Delete…</Button>
    {#if !study.simulated}<Button onclick={() => toast.report(importAnswers)}>Import…</Button>{/if}
    <Button icon={Download} onclick={() => (dialog = "export")}>Export…</Button>
    {#if !study.simulated}
      <Button kind="primary" icon={Monitor} disabled={!study.open} onclick={() => (dialog = "kiosk")}>Kiosk</Button>
    {/if}
  {/if}
{/snippet}

<Screen title={name} parent={{ title: "Studies", href: project.link({ screen: "studies" }) }} {beside} {tools}>
  <Loaded {answer} waiting="Reading the study">
    {#snippet children(view)}
      {#if !view.state.simulated}<Invite {project} study={view.state} {onchange} />{/if}
      {#if view.state.counted}
        <Loaded answer={findings} waiting="Analysing the answers">
          {#snippet children(page)}<PageView {project} page={{ ...page, title: "What raters found" }} />{/snippet}
        </Loaded>
      {/if}
      <Uses {project} {view} onasked={answer.reload} />
      <Raters {view} bind:offset {onchange} />

      {#if dialog === "export"}
        <ExportDialog {project} study={{ name, tables: view.tables }} {onclose} />
      {:else if dialog === "delete"}
        <Dialog title="Delete {name}?" action="Delete for good" onsubmit={() => onchange({ kind: "delete" })} {onclose}>
          <p>
            Its link will stop working, and the answers of {counted(view.all_raters, "rater")} can’t be brought back.
          </p>
        </Dialog>
      {:else if dialog === "kiosk"}
        <Dialog
          title="Run as a kiosk"
          action="Start"
          ready={pin.length >= 4}
          onsubmit={() =>
            kiosk.turnTo(answer.value ? { ...named, pin, idleMinutes: answer.value.settings.idle_minutes } : null)}
          {onclose}
        >
          <p class="muted">This window will show the study and nothing else, to one participant after another.</p>
          <TextField
            secret
            label="PIN"
            hint="Four characters or more. You will need it to leave the kiosk."
            bind:value={() => pin, (typed) => (pin = typed ?? "")}
          />
        </Dialog>
      {/if}
    {/snippet}
  </Loaded>
</Screen>
