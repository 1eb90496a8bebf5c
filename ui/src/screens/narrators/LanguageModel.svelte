<!-- One [llm.NAME] table. -->
<script lang="ts">
  import { Attempt, call, type LlmConnection, type LlmSettings } from "../../api";
  import { Button, Disclosure, Failure, Notice, Select, TextField } from "../../components";
  import type { Project } from "../../shell/project.svelte";
  import Key from "./Key.svelte";
  import ModelSettings from "./ModelSettings.svelte";
  import { forget } from "./narrators";
  import Prompts from "./Prompts.svelte";

  let { project, name }: { project: Project; name: string } = $props();
  const settings = $derived(project.draft.llm[name] as LlmSettings);
  const [models, trial] = [new Attempt<string[]>(), new Attempt<LlmConnection>()];

  const asked = (): { settings: LlmSettings } => ({ settings: $state.snapshot(settings) });

  function change(key: "url" | "model", text: string | null): void {
    settings[key] = text ?? "";
    trial.clear();
    if (key === "url") models.clear();
  }
</script>

<section class="card padded stack" aria-label={name} aria-busy={models.busy || trial.busy}>
  <div class="row">
    <h3 class="grow clip large">{name}</h3>
    <Button disabled={!settings.url || models.busy} onclick={() => models.run(() => call("ListModels", asked()))}>
      List its models
    </Button>
    <Button disabled={!settings.model || trial.busy} onclick={() => trial.run(() => call("TestConnection", asked()))}>
      {trial.busy ? "Asking…" : "Test the connection"}
    </Button>
    <Button kind="quiet" onclick={() => forget(name, project.draft)}>Remove</Button>
  </div>
  <div class="fields pair">
    <TextField
      lazy
      label="Address"
      placeholder="https://api.example.com/v1"
      bind:value={() => settings.url, (url) => change("url", url)}
    />
    {#if models.value?.length}
      <Select
        label="Model"
        options={[...new Set([settings.model, ...models.value])].map((model) => [model, model || "Choose one"])}
        bind:value={() => settings.model, (model) => change("model", model)}
      />
    {:else}
      <TextField lazy label="Model" bind:value={() => settings.model, (model) => change("model", model)} />
    {/if}
  </div>
  {#each [models, trial] as attempt, at (at)}
    {#if attempt.error}<Failure error={attempt.error} dismiss={() => attempt.clear()} />{/if}
  {/each}
  {#if models.value?.length === 0}<Notice urgent>The server lists no models.</Notice>{/if}
  {#if trial.value}
    {const { model, seconds, log_probs, reason, notes } = $derived(trial.value)}
    <Notice verdict={reason ? "failed" : "passed"} urgent>
      {#if reason}
        {settings.model} gave no answer to a simple question: {reason}.
      {:else}
        {model ?? settings.model} answered in {seconds.toFixed(1)} s. It can judge by grade
        {log_probs ? "or by margin" : "only"}.
      {/if}
      {notes.join(" ")}
    </Notice>
  {/if}
  <div>
    <Disclosure title="Key"><Key {settings} /></Disclosure>
    <Disclosure title="Prompts"><Prompts {project} llm={name} /></Disclosure>
    <Disclosure title="Writing, judging and pace"><ModelSettings {project} {name} /></Disclosure>
  </div>
</section>

<style>
  .pair {
    grid-template-columns: 3fr 2fr;
  }
</style>
