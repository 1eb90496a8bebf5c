<script lang="ts">
  import type { RunView } from "../../api";
  import { Badge, Button, Sentence, Table, toast } from "../../components";
  import { count, moment, someOf } from "../../format";
  import type { Project } from "../../shell/project.svelte";

  let { project, runs }: { project: Project; runs: RunView[] } = $props();
  const latest = $derived(runs.findLast((run) => run.cases)?.number);
</script>

<div class="card">
  <Table label="Runs" words={["Run", "Begun", "Changes from the run before"]} numbers={["Cases"]} actions="Shown">
    {#each runs.toReversed() as { number, started, changes, cases, finished } (number)}
      <tr>
        <th scope="row">{number}</th>
        <td class="figures nowrap">{moment(started)}</td>
        <td class="muted changes"><Sentence text={someOf(changes, 3) || "–"} /></td>
        <td class="number nowrap">{count(cases)}{finished ? "" : ", unfinished"}</td>
        <td class="number nowrap">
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
  </Table>
</div>

<style>
  .changes {
    width: 100%;
    overflow-wrap: anywhere;
  }
</style>
