<script lang="ts">
  import { call } from "../../api/call";
  import type { Job, JudgeTask, JudgeView } from "../../api/types";
  import Dialog from "../../components/Dialog.svelte";
  import LabelFields from "./LabelFields.svelte";

  interface Props {
    project: string;
    judge: JudgeView;
    onstart: (title: string, begin: () => Promise<Job>) => void;
    onclose: () => void;
  }

  let { project, judge, onstart, onclose }: Props = $props();
  let task = $state<JudgeTask>("match");
  let labels = $state<string | null>(null);

  function onsubmit(): void {
    const request = { labels: labels ?? "", task, judge: judge.name, project, plan_file: null };
    onstart(`Calibrating ${judge.label}`, () => call("Calibrate", request));
  }
</script>

<Dialog title="Calibrate {judge.label}" action="Calibrate" ready={labels !== null} {onsubmit} {onclose}>
  <p class="muted">The judge answers what people answered. How well it agrees is then shown beside its findings.</p>
  <LabelFields bind:task bind:labels />
</Dialog>
