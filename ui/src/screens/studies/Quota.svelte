<!-- How many of a study's slots are filled, and how many are being worked on. -->
<script lang="ts">
  import type { StudyState } from "../../api";
  import { count } from "../../format";

  let { study }: { study: StudyState } = $props();
</script>

<div>
  <p class="figures">
    <strong>{count(study.filled)} of {count(study.slots)}</strong> raters have finished
    {#if study.in_use}<span class="muted">· {count(study.in_use)} at work</span>{/if}
  </p>
  <div class="track" aria-hidden="true">
    <span style:width="{(100 * study.filled) / study.slots}%"></span>
    <span class="busy" style:width="{(100 * study.in_use) / study.slots}%"></span>
  </div>
</div>

<style>
  .busy {
    opacity: 0.35;
  }
</style>
