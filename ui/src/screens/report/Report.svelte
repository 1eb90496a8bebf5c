<script lang="ts">
  import { call } from "../../api";
  import { Button, Loaded, saveAs, Screen } from "../../components";
  import { Download, ShieldCheck } from "../../components/icons";
  import { join } from "../../paths";
  import type { Project } from "../../shell/project.svelte";
  import { queryStored } from "../../shell/stored";
  import PageView from "../findings/PageView.svelte";
  import Opening from "../opening/Opening.svelte";
  import Verification from "./Verification.svelte";

  type Format = "pdf" | "html";

  let { project }: { project: Project } = $props();
  let saving = $state<Format | null>(null);
  let held = $state("");
  const name = { kind: "report" } as const;
  const report = queryStored("Page", () => ({ project, page: name }));

  function save(format: Format): Promise<void> {
    return saveAs("Save the report as", join(project.path, `report.${format}`), async (chosen) => {
      // Some systems' dialogs give a name just as it was typed.
      const path = /\.[^./\\]+$/.test(chosen) ? chosen : `${chosen}.${format}`;
      saving = format;
      await call("WriteReport", { project: project.path, path, figures: null }).finally(() => (saving = null));
      return `Wrote the report to ${path}.`;
    });
  }

  const run = $derived(project.view.is_earlier_run ? project.view.run : null);
  const verify = (): unknown =>
    project.verification.follow(() => call("Verify", { project: project.path, run, fingerprint: held.trim() || null }));
</script>

<Screen title="Report">
  {#snippet tools()}
    <input
      type="text"
      aria-label="Fingerprint to verify against"
      placeholder="A fingerprint you kept (optional)"
      spellcheck="false"
      autocomplete="off"
      bind:value={held}
      onkeydown={({ key }) => key === "Enter" && !project.verification.running && verify()}
    />
    <Button
      icon={ShieldCheck}
      hint="Check that no result, file or locked plan has changed"
      disabled={project.verification.running}
      onclick={verify}
    >
      Verify
    </Button>
    <Button disabled={!!saving} onclick={() => save("html")}>{saving === "html" ? "Saving…" : "Save HTML…"}</Button>
    <Button kind="primary" icon={Download} disabled={!!saving} onclick={() => save("pdf")}>
      {saving === "pdf" ? "Saving…" : "Save PDF…"}
    </Button>
  {/snippet}

  <Verification work={project.verification} retry={verify} />
  <Opening {project} />
  <Loaded answer={report} waiting="Gathering the report…" lines={10}>
    {#snippet children(page)}<PageView {project} {page} {name} />{/snippet}
  </Loaded>
</Screen>

<style>
  input {
    width: 260px;
  }
</style>
