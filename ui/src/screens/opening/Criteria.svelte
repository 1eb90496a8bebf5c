<script lang="ts">
  import type { Criterion } from "../../api";
  import { Badge, Sentence, Table } from "../../components";
  import type { Project } from "../../shell/project.svelte";

  let { project, criteria }: { project: Project; criteria: Criterion[] } = $props();
</script>

<div class="card scroll">
  <Table label="Criteria" class="top inset" words={["Criterion", "Limit", "Value", "Verdict"]}>
    {#each criteria as { number, check, name, meaning, limit, value, remark, badge, cases } (number)}
      <tr>
        <th scope="row">
          <a class="medium" href={project.link({ screen: "verdicts", check })}>{number}. {name}</a>
          <p class="muted small"><Sentence text={meaning} /></p>
        </th>
        <td class="figures limit">{limit}</td>
        <td class="figures">
          {#if cases}
            <a class="accent" href={project.link({ screen: "cases", query: cases, page: 0 })}>{value}</a>
          {:else}{value}{/if}
          {#if remark}<p class="muted small"><Sentence text={remark} /></p>{/if}
        </td>
        <td><Badge verdict={badge.verdict}>{badge.text}</Badge></td>
      </tr>
    {/each}
  </Table>
</div>

<style>
  th {
    width: 40%;
    font-weight: inherit;
  }

  .limit {
    min-width: 120px;
  }

  a:hover {
    text-decoration: underline;
  }
</style>
