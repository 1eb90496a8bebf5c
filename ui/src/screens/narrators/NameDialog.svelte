<!-- Asks what a new table of the plan is to be called. -->
<script lang="ts">
  import { Dialog, TextField } from "../../components";
  import { freeName, nameProblem } from "./names";

  let { taken }: { taken: object } = $props();

  let asking = $state<{ title: string; name: string | null; add: (name: string) => void } | null>(null);
  const problem = $derived(asking && nameProblem(asking.name ?? "", taken));

  export function ask(title: string, wanted: string, add: (name: string) => void): void {
    asking = { title, name: freeName(wanted, taken), add };
  }

  function onsubmit(): void {
    asking?.add(asking.name ?? "");
    asking = null;
  }
</script>

{#if asking}
  <Dialog title={asking.title} action="Add" ready={!problem} {onsubmit} onclose={() => (asking = null)}>
    <TextField label="Name" hint="Findings will call it this." {problem} bind:value={asking.name} />
  </Dialog>
{/if}
