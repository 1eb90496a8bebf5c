<!-- Before a run: who gets the data, and how much. -->
<script lang="ts">
  import type { ServerCost } from "../../api";
  import { Badge, Dialog, Table } from "../../components";
  import { count } from "../../format";
  import type { Project } from "../../shell/project.svelte";
  import Caps from "./Caps.svelte";

  let { project, costs }: { project: Project; costs: ServerCost[] } = $props();
  const tokens = ({ prompt_tokens, reply_tokens }: ServerCost): number => Math.ceil(prompt_tokens + reply_tokens);
  const place = ({ local }: ServerCost): string =>
    local === null ? "Does not say where it runs the model" : `${local ? "On" : "Off"} this machine`;
</script>

<Dialog
  wide
  title="This run sends data to {costs.length === 1 ? 'a server' : 'servers'}"
  action="Run"
  onsubmit={() => project.run({ agreed: true })}
  onclose={() => (project.costs = null)}
>
  <div class="card scroll">
    <Table label="Servers" words={["Name", "Host"]} numbers={["Calls", "Tokens"]}>
      {#each costs as cost (cost.name)}
        <tr>
          <th scope="row">{cost.name}</th>
          <td>
            <div class="row wrap">
              {cost.host}
              <Badge verdict={cost.local ? "neutral" : "warning"}>{place(cost)}</Badge>
            </div>
          </td>
          <td class="number">{cost.calls === null ? "many" : count(cost.calls)}</td>
          <td class="number">{tokens(cost) ? count(tokens(cost)) : "–"}</td>
        </tr>
      {/each}
    </Table>
  </div>
  <p class="muted">
    These are estimates for the whole run, on the high side. Replies that the project already holds are not asked for
    again. At a cap the run pauses.
  </p>
  <Caps bind:limits={project.draft.limits} />
</Dialog>
