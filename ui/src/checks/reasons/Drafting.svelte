<!-- Has a language model draft edits for the prompts that have none. They go to a new file, for a person to review. -->
<script lang="ts">
  import { Attempt, call, host, type Plan, type PlanChoices } from "../../api";
  import { Button, Disclosure, Failure, Notice } from "../../components";
  import { PenLine } from "../../components/icons";
  import { counted } from "../../format";
  import { join, split } from "../../paths";
  import ModelChoice from "./ModelChoice.svelte";

  let { texts = $bindable(), plan, choices }: { texts: string; plan: Plan; choices: PlanChoices } = $props();

  let editor = $state<string | null>(null);
  const drafting = new Attempt<{ path: string; edits: number } | undefined>();

  async function draft(editor: string): Promise<{ path: string; edits: number } | undefined> {
    const near = join(split(texts).folder, "drafted-edits.csv");
    const path = await host.choosePath({ kind: "save", title: "Write the drafts to", near, extensions: ["csv"] });
    if (!path) return;
    return { path, edits: await call("DraftEdits", { plan: $state.snapshot(plan), editor, prompts: texts, path }) };
  }

  function use(path: string): void {
    texts = path;
    drafting.clear();
  }
</script>

<Disclosure title="Have edits drafted">
  <ModelChoice
    label="Editor"
    hint="It gets one call for each prompt that has no edits."
    others={editor ? [] : [[null, "Choose one"]]}
    {plan}
    {choices}
    bind:value={editor}
  />
  <div>
    <Button icon={PenLine} disabled={!editor || drafting.busy} onclick={() => drafting.run(() => draft(editor ?? ""))}>
      {drafting.busy ? "Drafting…" : "Draft to a new file…"}
    </Button>
  </div>
  {#if drafting.error}<Failure error={drafting.error} dismiss={() => drafting.clear()} />{/if}
  {#if drafting.value}
    {const { path, edits } = $derived(drafting.value)}
    <Notice verdict="warning" urgent>
      Wrote {counted(edits, "draft")} to {path}. Open the file, and correct or delete each edit that changes more than
      its factor.
      {#snippet actions()}<Button onclick={() => use(path)}>Use the reviewed file</Button>{/snippet}
    </Notice>
  {/if}
</Disclosure>
