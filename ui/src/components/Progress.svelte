<!-- Running work: its stage, how far it is, and a way to stop it. -->
<script lang="ts">
  import type { Work } from "../api";
  import { percent, timeLeft } from "../format";
  import Button from "./Button.svelte";

  let { work }: { work: Work } = $props();
  const job = $derived(work.job);
  const stage = $derived(work.stopping ? "Stopping" : job?.stage || "Starting");
  const done = $derived(job && job.total > 0 ? Math.min(100, Math.floor((100 * job.done) / job.total)) : null);
</script>

<div class="row gap-16">
  <div class="grow">
    <div class="row">
      <span class="grow clip" role="status">{stage}…</span>
      <span class="muted small figures">
        {[done !== null && percent(done / 100), job?.seconds_left && timeLeft(job.seconds_left)]
          .filter(Boolean)
          .join(" · ")}
      </span>
    </div>
    <div class="track" role="progressbar" aria-label={stage} aria-valuenow={done}>
      <div class={{ unknown: done === null }} style:width="{done ?? 30}%"></div>
    </div>
  </div>
  <Button disabled={work.stopping || !job} onclick={() => work.stop()}>Cancel</Button>
</div>

<style>
  .track div {
    border-radius: 2px;
    transition: width 0.2s linear;
  }

  .unknown {
    animation: sweep 1.3s ease-in-out infinite;
  }

  @keyframes sweep {
    from {
      translate: -100%;
    }

    to {
      translate: 340%;
    }
  }
</style>
