<!-- The systems whose explanations are tested, each with its file. A new one is named after its file. -->
<script lang="ts">
  import type { MakerPlan } from "../../api";
  import { PathField, RemoveButton, TextField, toast } from "../../components";
  import { kindOf, renameSystem, systemOf } from "./makers";
  import Reading from "./Reading.svelte";

  let { maker = $bindable(), taken, onfile }: { maker: MakerPlan; taken: object; onfile?: () => unknown } = $props();

  const RATIONALES = { hint: "The columns case, and text or cited.", roles: ["case", "text", "cited"] };
  const FORMS = {
    recommendation: { hint: "The columns user, item, and text or cited; perhaps time.", roles: null },
    refusal: {
      hint: "The columns id, and reason_1…, reasons or text; perhaps advice.",
      roles: ["id", "reasons", "text", "advice"],
    },
    recorded: RATIONALES,
    live: RATIONALES,
  };
  const kind = $derived(kindOf(maker));
  const { hint, roles } = $derived(FORMS[kind]);
  const systems = $derived(Object.entries(maker.shown));
  /** Counts the entries that were not taken as typed, so that the fields are drawn afresh. */
  let resets = $state(0);

  function add(path: string | null): void {
    if (path) maker.shown = { ...maker.shown, [systemOf(path, taken)]: path };
    resets++;
    onfile?.();
  }

  function replace(system: string, path: string | null): void {
    if (path) maker.shown[system] = path;
    else renameSystem(maker, system, null);
    onfile?.();
  }

  function rename(from: string, to: string | null): void {
    if (to && !(to in taken)) return renameSystem(maker, from, to);
    if (to && to !== from) void toast.report(async () => `The name ${to} is taken.`);
    resets++;
  }
</script>

{#each systems as [system, path], at (at)}
  <div class="stack gap-4" role="group" aria-label="System {system}">
    <div class="system level">
      {#key resets}<TextField lazy label="System" bind:value={() => system, (to) => rename(system, to)} />{/key}
      <PathField label="What it showed" bind:value={() => path, (to) => replace(system, to)} />
      <RemoveButton label="Remove the system {system}" onclick={() => renameSystem(maker, system, null)} />
    </div>
    <Reading bind:maker key={system} label="What {system} showed" {path} {roles} />
  </div>
{/each}
{#key resets}
  <PathField
    label={systems.length || kind === "live" ? "Another system’s explanations" : "File of what was shown"}
    hint="{hint} {kind === 'live'
      ? 'The model’s own reasons need no file.'
      : 'Each file is a system, and several are compared.'}"
    bind:value={() => null, add}
  />
{/key}

<style>
  .system {
    display: grid;
    grid-template-columns: 170px minmax(0, 1fr) auto;
    gap: 8px;
  }
</style>
