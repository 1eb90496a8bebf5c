<!-- One of the plan's language models, with the means to add one before there is a project. -->
<script lang="ts">
  import type { Plan, PlanChoices } from "../../api";
  import { Button, Select } from "../../components";
  import { Plus } from "../../components/icons";
  import ServerDialog from "./ServerDialog.svelte";

  interface Props {
    label: string;
    hint: string;
    /** The choices that are no language model. */
    others: [string | null, string][];
    value: string | null;
    plan: Plan;
    choices: PlanChoices;
  }

  let { label, hint, others, value = $bindable(), plan, choices }: Props = $props();
  /** The model whose server is being set, or null for a new one. */
  let editing = $state<string | null>();
  const models = $derived(Object.entries(plan.llm).map(([name, { model }]) => [name, `${name}: ${model}`] as const));
</script>

<div class="row">
  <div class="grow"><Select {label} {hint} options={[...others, ...models]} bind:value /></div>
  {#if value && Object.hasOwn(plan.llm, value)}
    <Button onclick={() => (editing = value)}>Change…<span class="unseen"> the server of {value}</span></Button>
  {/if}
  <Button icon={Plus} onclick={() => (editing = null)}>
    Add a language model…<span class="unseen"> as {label.toLowerCase()}</span>
  </Button>
</div>

{#if editing !== undefined}
  <ServerDialog
    {plan}
    name={editing}
    blank={choices.blank_llm}
    onsave={(name) => (value = name)}
    onclose={() => (editing = undefined)}
  />
{/if}

<style>
  .row {
    align-items: start;
  }

  .row > :global(.button) {
    margin-top: 23.5px;
  }
</style>
