<script lang="ts">
  import type { RunView } from "../../api";
  import { Badge, Button, Sentence, Table, toast } from "../../components";
  import { count, moment, someOf } from "../../format";
  import type { Project } from "../../shell/project.svelte";

  let { project, runs }: { project: Project; runs: RunView[] } = $props();
  const latest = $derived(runs.findLast((run) => run.cases)?.number);

  function change({ number, first, changes }: RunView): string {
    const otherwise = first === runs[0]?.first ? "The first run" : "Another version of Whyso or of a model";
    return (someOf(changes, 3) || otherwise) + (first < number ? ", later resumed" : "");
  }
</script>

<div class="card">
  <Table label="Runs" words={["Run", "Begun", "Changes from the run before"]} numbers={["Cases"]} actions="Shown">
    {#each runs.toReversed() as run (run.number)}
      {const { number, first, started, cases, finished } = $derived(run)}
      <tr>
        <th scope="row" class="nowrap">{first < number ? `${first}–${number}` : number}</th>
        <td class="figures nowrap">{moment(started)}</td>
        <td class="muted changes"><Sentence text={change(run)} /></td>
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
