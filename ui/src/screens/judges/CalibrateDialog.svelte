<script lang="ts">
  import { untrack } from "svelte";

  import { call } from "../../api/call";
  import type { Job, JudgeTask, JudgeView, ReadOptions } from "../../api/types";
  import Dialog from "../../components/Dialog.svelte";
  import LabelFields from "./LabelFields.svelte";

  interface Props {
    project: string;
    judge: JudgeView;
    /** Labels to start with, as from a study. */
    given?: { task: JudgeTask; labels: string };
    onstart: (title: string, begin: () => Promise<Job>) => void;
    onclose: () => void;
  }

  let { project, judge, given, onstart, onclose }: Props = $props();
  let task = $state<JudgeTask>(untrack(() => given?.task) ?? "match");
  let labels = $state(untrack(() => given?.labels) ?? null);
  let read = $state<ReadOptions>({ columns: {} });

  function onsubmit(): void {
    const request = { labels: labels ?? "", read, task, judge: judge.name, project, plan_file: null };
    onstart(`Calibrating ${judge.label}`, () => call("Calibrate", request));
  }
</script>

<Dialog wide title="Calibrate {judge.label}" action="Calibrate" ready={labels !== null} {onsubmit} {onclose}>
  <p class="muted">The judge answers what people answered. How well it agrees is then shown beside its findings.</p>
  <LabelFields bind:task bind:labels bind:read />
</Dialog>
