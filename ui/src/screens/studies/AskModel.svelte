<!-- Has one of the plan's language models take the study. -->
<script lang="ts" module>
  import { SvelteMap } from "svelte/reactivity";

  import { Work } from "../../api/work.svelte";

  /** By study. The work goes on while other screens are shown. */
  const asking = new SvelteMap<string, Work>();
</script>

<script lang="ts">
  import { untrack } from "svelte";

  import { call, type StudyView } from "../../api";
  import { Button, Dialog, NumberField, Select, toast, WorkStatus } from "../../components";
  import { counted } from "../../format";
  import type { Project } from "../../shell/project.svelte";

  let { project, view, onasked }: { project: Project; view: StudyView; onasked: () => void } = $props();
  const work = untrack(() => {
    const { path } = view.state;
    if (!asking.has(path)) asking.set(path, new Work());
    return asking.get(path) as Work;
  });
  const models = $derived(project.view.plan.llm);
  let llm = $derived(Object.keys(models)[0] ?? "");
  let samples = $state(untrack(() => view.settings.ratings));
  let open = $state(false);

  async function onsubmit(): Promise<void> {
    open = false;
    const seen = project.view.plan_version;
    const wanted = { project: project.path, study: view.state.name, llm, samples, plan_file: null, seen };
    if (await work.follow(() => call("AskModel", wanted))) toast.show(`${wanted.llm} has taken the study.`);
    onasked();
    await project.refresh();
  }
</script>

<div class="row wrap">
  <p class="grow">
    <strong>A language model as rater.</strong>
    <span class="muted">
      {llm
        ? "It sees the same screens, and is compared with raters item by item."
        : "Add one under Writers and save the plan, and it can take the same study."}
    </span>
  </p>
  <Button disabled={!llm || work.running} onclick={() => (open = true)}>Ask a model</Button>
</div>
<WorkStatus {work} />

{#if open}
  <Dialog title="Have a model take the study" action="Ask" {onsubmit} onclose={() => (open = false)}>
    <Select label="Model" options={Object.keys(models)} bind:value={llm} />
    <NumberField label="Samples an item" min={1} bind:value={samples} />
    <p class="muted">
      The study’s items go to {models[llm]?.url} in {counted(samples * view.state.items, "call")}. Nothing about its
      raters does.
    </p>
  </Dialog>
{/if}
