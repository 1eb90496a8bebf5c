<script lang="ts">
  import type { RunView } from "../../api/types";
  import Badge from "../../components/Badge.svelte";
  import Button from "../../components/Button.svelte";
  import Sentence from "../../components/Sentence.svelte";
  import { count, moment, someOf } from "../../format";
  import { toast } from "../../shell/notices.svelte";
  import type { Project } from "../../shell/project.svelte";

  let { project, runs }: { project: Project; runs: RunView[] } = $props();
  const latest = $derived(runs.findLast((run) => run.cases)?.number);
</script>

<div class="card">
  <table aria-label="Runs">
    <thead>
      <tr>
        <th scope="col">Run</th>
        <th scope="col">Begun</th>
        <th scope="col">Changes from the run before</th>
        <th scope="col" class="number">Cases</th>
        <th scope="col"><span class="unseen">Shown</span></th>
      </tr>
    </thead>
    <tbody>
      {#each runs.toReversed() as { number, started, changes, cases, finished } (number)}
        <tr>
          <th scope="row">{number}</th>
          <td class="figures">{moment(started)}</td>
          <td class="muted changes"><Sentence text={someOf(changes, 3) || "–"} /></td>
          <td class="number">{count(cases)}{finished ? "" : ", unfinished"}</td>
          <td class="number">
            {#if number === project.view.run}
              <Badge>Shown</Badge>
            {:else if cases}
              <Button onclick={() => toast.report(() => project.showRun(number === latest ? null : number))}>
                Show<span class="unseen"> run {number}</span>
              </Button>
            {/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  td:not(.changes) {
    white-space: nowrap;
  }

  .changes {
    width: 100%;
    overflow-wrap: anywhere;
  }
</style>
