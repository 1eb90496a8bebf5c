<!-- Who replies in the person's place, and the plan's [responder.NAME] tables. -->
<script lang="ts">
  import type { DialogueChoices, Plan, ResponderPlan } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Field from "../../components/Field.svelte";
  import { Plus } from "../../components/icons";
  import Select from "../../components/Select.svelte";
  import TextField from "../../components/TextField.svelte";
  import { forget, freeName, nameProblem } from "../../screens/narrators/cast";
  import Ticks from "../Ticks.svelte";
  import FileCard from "../../screens/data/FileCard.svelte";

  interface Props {
    plan: Plan;
    ticked: string[];
    choices: DialogueChoices;
  }

  let { plan = $bindable(), ticked = $bindable(), choices }: Props = $props();
  let naming = $state<{ title: string; name: string | null; source: Partial<ResponderPlan> } | null>(null);

  const models = $derived(Object.keys(plan.llm));
  const problem = $derived(naming && nameProblem(naming.name ?? "", plan));
  const described = ({ llm, url }: ResponderPlan): string =>
    llm !== null ? `${llm}, with a prompt of its own.` : url !== null ? "Your endpoint." : "Replies already made.";
  const offered = $derived([
    ...Object.entries(plan.llm).map(([name, { model }]) => ({ name, description: `The language model ${model}.` })),
    ...Object.entries(plan.responder).map(([name, own]) => ({ name, description: described(own) })),
    ...choices.planted,
  ]);

  function ask(title: string, wanted: string, source: Partial<ResponderPlan>): void {
    naming = { title, name: freeName(wanted, plan), source };
  }

  function add(): void {
    if (!naming?.name) return;
    const blank = { llm: null, system_prompt: null, url: null, replies: null, read: { columns: {} } };
    plan.responder[naming.name] = { ...blank, ...naming.source };
    ticked = [...ticked, naming.name];
    naming = null;
  }
</script>

<Ticks
  label="Responders"
  hint="With none, the findings describe the people alone. A project’s Narrators screen adds language models."
  choices={offered}
  bind:ticked
/>

{#each Object.entries(plan.responder) as [name, own] (name)}
  <div class="stack own" role="group" aria-label={name}>
    <div class="row">
      <h3 class="grow clip">{name}</h3>
      <Button kind="quiet" onclick={() => forget(name, plan)}>Remove<span class="unseen"> {name}</span></Button>
    </div>
    {#if own.llm !== null}
      <Select label="Language model" options={models.map((model) => [model, model])} bind:value={own.llm} />
      <Field label="System prompt">
        {#snippet children(control)}
          <textarea
            {...control}
            rows="4"
            placeholder={choices.system_prompt}
            bind:value={() => own.system_prompt ?? "", (text) => (own.system_prompt = text || null)}></textarea>
        {/snippet}
      </Field>
    {:else if own.url !== null}
      <TextField
        lazy
        label="Address"
        hint="Each dialogue is sent here, up to the turn that is to be answered."
        placeholder="http://127.0.0.1:8000/reply"
        bind:value={() => own.url, (url) => (own.url = url ?? "")}
      />
    {:else}
      <FileCard
        bare
        kind="table"
        label="Replies file"
        hint="With the columns dialogue, turn and text. Turns are the recommender’s, counted from 1."
        bind:path={() => own.replies, (path) => (own.replies = path ?? "")}
        bind:options={own.read}
      />
    {/if}
  </div>
{/each}

<div class="row wrap">
  <Button icon={Plus} onclick={() => ask("Add an endpoint", "assistant", { url: "" })}>Add an endpoint</Button>
  <Button icon={Plus} onclick={() => ask("Add a file of replies", "logged", { replies: "" })}>
    Add a file of replies
  </Button>
  {#if models.length}
    <Button
      icon={Plus}
      onclick={() => ask("Add a prompt", "prompted", { llm: models[0], system_prompt: choices.system_prompt })}
    >
      Add a prompt
    </Button>
  {/if}
</div>

{#if naming}
  <Dialog title={naming.title} action="Add" ready={!problem} onsubmit={add} onclose={() => (naming = null)}>
    <TextField label="Name" hint="Findings will call it this." {problem} bind:value={naming.name} />
  </Dialog>
{/if}

<style>
  .own {
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }

  textarea {
    width: 100%;
    padding: 6px 9px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--surface);
    resize: vertical;
  }
</style>
