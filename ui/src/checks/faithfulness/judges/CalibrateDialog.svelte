<script lang="ts">
  import { untrack } from "svelte";

  import { call, type JudgeView } from "../../../api";
  import { Dialog } from "../../../components";
  import LabelFields from "./LabelFields.svelte";
  import { noLabels, type Labels, type StartProps } from "./training.svelte";

  let { project, judge, given, onstart, onclose }: StartProps & { project: string; judge: JudgeView; given?: Labels } =
    $props();

  let file = $state(untrack(() => given) ?? noLabels());

  function onsubmit(): void {
    const request = { ...file, labels: file.labels ?? "", judge: judge.name, project, plan_file: null };
    onstart(`Calibrating ${judge.label}`, () => call("Calibrate", request));
  }
</script>

<Dialog wide title="Calibrate {judge.label}" action="Calibrate" ready={file.labels !== null} {onsubmit} {onclose}>
  <p class="muted">The judge answers what people answered. How well it agrees is then shown beside its findings.</p>
  <LabelFields bind:file />
</Dialog>
