<script lang="ts">
  import { call } from "../../api/call";
  import { host } from "../../api/host";
  import { query } from "../../api/query.svelte";
  import Button from "../../components/Button.svelte";
  import { Download, ShieldCheck } from "../../components/icons";
  import Loaded from "../../components/Loaded.svelte";
  import Screen from "../../components/Screen.svelte";
  import { join } from "../../paths";
  import { toast } from "../../shell/notices.svelte";
  import type { Project } from "../../shell/project.svelte";
  import PageView from "../findings/PageView.svelte";
  import Verification from "./Verification.svelte";

  let { project }: { project: Project } = $props();
  let saving = $state(false);
  let held = $state("");
  const name = { kind: "report" } as const;
  const report = query("Page", () => ({ project: project.path, page: name }), { revision: () => project.revision });

  async function write(): Promise<string | void> {
    const near = join(project.path, "report.html");
    const path = await host.choosePath({ kind: "save", title: "Save the report as", near, extensions: ["html"] });
    if (!path) return;
    saving = true;
    await call("WriteReport", { project: project.path, path, figures: null }).finally(() => (saving = false));
    return `Wrote the report to ${path}. Print it from a browser for a PDF.`;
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
    <Button kind="primary" icon={Download} disabled={saving} onclick={() => toast.report(write)}>
      {saving ? "Saving…" : "Save the report…"}
    </Button>
  {/snippet}

  <Verification work={project.verification} retry={verify} />
  <Loaded answer={report} waiting="Gathering the report…" lines={10}>
    {#snippet children(page)}<PageView {project} {page} {name} />{/snippet}
  </Loaded>
</Screen>

<style>
  input {
    width: 260px;
  }
</style>
