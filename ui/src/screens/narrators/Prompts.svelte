<!-- Edits a model's prompts. An edited one is saved as a file in the project, which the plan then names. -->
<script lang="ts">
  import { Attempt } from "../../api/attempt.svelte";
  import { call } from "../../api/call";
  import { query } from "../../api/query.svelte";
  import type { LlmSettings } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import Failure from "../../components/Failure.svelte";
  import Select from "../../components/Select.svelte";

  let { project, settings }: { project: string; settings: LlmSettings } = $props();
  const prompts = query("Prompts", () => ({ settings }));
  const saving = new Attempt<void>();
  let name = $state("narrate");
  /** Texts typed and not yet used, by prompt. */
  let typed = $state<Record<string, string | undefined>>({});

  const prompt = $derived(prompts.value?.find((prompt) => prompt.name === name));
  const text = $derived(typed[name] ?? prompt?.text ?? "");

  function point(name: string, path: string | null): void {
    const others = Object.entries(settings.prompts).filter(([other]) => other !== name);
    Object.assign(settings, { prompts: Object.fromEntries(path ? [...others, [name, path]] : others) });
    typed[name] = undefined;
  }

  async function use(name: string, text: string): Promise<void> {
    point(name, await call("SavePrompt", { project, name, text }));
  }
</script>

{#if prompts.error}
  <Failure error={prompts.error} retry={prompts.reload} />
  <div><Button onclick={() => Object.assign(settings, { prompts: {} })}>Use the built-in prompts</Button></div>
{:else if prompts.value && prompt}
  <div class="row">
    <Select
      inline
      label="Prompt"
      options={prompts.value.map(({ name, path }) => [name, path ? `${name} (edited)` : name])}
      bind:value={name}
    />
    <span class="grow"></span>
    {#if prompt.path}<Button kind="quiet" onclick={() => point(name, null)}>Use the built-in text</Button>{/if}
    <Button disabled={text === prompt.text} onclick={() => saving.run(() => use(name, text))}>Use this text</Button>
  </div>
  {#if saving.error}<Failure error={saving.error} dismiss={() => saving.clear()} />{/if}
  <textarea
    aria-label="The prompt’s text"
    rows="16"
    spellcheck="false"
    bind:value={() => text, (text) => (typed[name] = text)}></textarea>
  <p class="muted small">To compare two prompts, add the same model twice and edit one of them.</p>
{/if}

<style>
  textarea {
    padding: 9px;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--subtle);
    font: 12px / 1.6 var(--mono);
    resize: vertical;
  }
</style>
