<!-- Edits a model's prompts. An edited one is saved as a file in the project, which the plan then names. -->
<script lang="ts">
  import { Attempt, query, type LlmSettings } from "../../api";
  import { Button, Failure, Select } from "../../components";
  import { withEntry } from "../../lists";
  import type { Project } from "../../shell/project.svelte";

  let { project, llm }: { project: Project; llm: string } = $props();
  const settings = $derived(project.draft.llm[llm] as LlmSettings);
  const prompts = query("Prompts", () => ({ settings }));
  const saving = new Attempt<void>();
  let name = $state("narrate");

  const prompt = $derived(prompts.value?.find((prompt) => prompt.name === name));
  const typed = $derived(project.prompts[llm] ?? {});
  const text = $derived(typed[name] ?? prompt?.text ?? "");

  function type(text: string | null): void {
    Object.assign(project.prompts, { [llm]: withEntry(typed, name, text === prompt?.text ? null : text) });
  }

  function useBuiltIn(): void {
    Object.assign(settings, { prompts: withEntry<string>(settings.prompts, name, null) });
    type(null);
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
      options={prompts.value.map(({ name, path }) => [name, path || name in typed ? `${name} (edited)` : name])}
      bind:value={name}
    />
    <span class="grow"></span>
    {#if prompt.path}<Button kind="quiet" onclick={useBuiltIn}>Use the built-in text</Button>{/if}
    <Button disabled={text === prompt.text} onclick={() => saving.run(() => project.usePrompt(llm, name))}>
      Use this text
    </Button>
  </div>
  {#if saving.error}<Failure error={saving.error} dismiss={() => saving.clear()} />{/if}
  <textarea class="subtle" aria-label="The prompt’s text" rows="16" spellcheck="false" bind:value={() => text, type}
  ></textarea>
  <p class="muted small">To compare two prompts, add the same model twice and edit one of them.</p>
{/if}

<style>
  textarea {
    font: 12px / 1.6 var(--mono);
  }
</style>
