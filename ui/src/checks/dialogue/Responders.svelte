<!-- Who replies in the person's place, and the plan's [responder.NAME] tables. -->
<script lang="ts">
  import type { DialogueChoices, Plan, ResponderPlan } from "../../api";
  import { Button, Options, Select, TextField } from "../../components";
  import { Plus } from "../../components/icons";
  import FileCard from "../../screens/data/FileCard.svelte";
  import NameDialog from "../../screens/narrators/NameDialog.svelte";
  import { removeResponder } from "./removal";

  let { plan, ticked = $bindable(), choices }: { plan: Plan; ticked: string[]; choices: DialogueChoices } = $props();
  let naming: NameDialog;

  const models = $derived(Object.keys(plan.llm));
  const described = ({ llm, url }: ResponderPlan): string =>
    llm !== null ? `${llm}, with a prompt of its own.` : url !== null ? "Your endpoint." : "Replies already made.";
  const offered = $derived([
    ...Object.entries(plan.llm).map(([name, { model }]) => ({ name, description: `The language model ${model}.` })),
    ...Object.entries(plan.responder).map(([name, own]) => ({ name, description: described(own) })),
    ...choices.planted,
  ]);

  function ask(title: string, wanted: string, source: Partial<ResponderPlan>): void {
    const blank = { llm: null, system_prompt: null, url: null, replies: null, read: { columns: {} } };
    naming.ask(title, wanted, (name) => {
      plan.responder[name] = { ...blank, ...source };
      ticked = [...ticked, name];
    });
  }
</script>

<Options
  label="Assistants"
  hint="With none, the findings describe the people alone. A project’s Writers screen adds language models."
  choices={offered}
  bind:value={ticked}
/>

{#each Object.entries(plan.responder) as [name, own] (name)}
  <div class="stack divided" role="group" aria-label={name}>
    <div class="row">
      <h3 class="grow clip">{name}</h3>
      <Button kind="quiet" onclick={() => removeResponder(plan, name)}>
        Remove<span class="unseen"> {name}</span>
      </Button>
    </div>
    {#if own.llm !== null}
      <Select label="Language model" options={models} bind:value={own.llm} />
      <TextField label="System prompt" rows={4} placeholder={choices.system_prompt} bind:value={own.system_prompt} />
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

<NameDialog taken={{ ...plan.llm, ...plan.narrator, ...plan.responder }} bind:this={naming} />
