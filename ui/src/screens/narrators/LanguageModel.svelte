<!-- One [llm.NAME] table. -->
<script lang="ts">
  import { Attempt } from "../../api/attempt.svelte";
  import { call } from "../../api/call";
  import type { LlmConnection, LlmSettings } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import Disclosure from "../../components/Disclosure.svelte";
  import Failure from "../../components/Failure.svelte";
  import Notice from "../../components/Notice.svelte";
  import Select from "../../components/Select.svelte";
  import TextField from "../../components/TextField.svelte";
  import type { Project } from "../../shell/project.svelte";
  import { forget } from "./cast";
  import Key from "./Key.svelte";
  import Prompts from "./Prompts.svelte";
  import Tuning from "./Tuning.svelte";

  let { project, name }: { project: Project; name: string } = $props();
  const settings = $derived(project.draft.llm[name] as LlmSettings);
  const [models, trial] = [new Attempt<string[]>(), new Attempt<LlmConnection>()];
  let open = $state({ key: false, prompts: false });

  const asked = (): { settings: LlmSettings } => ({ settings: $state.snapshot(settings) });

  function change(key: "url" | "model", text: string | null): void {
    settings[key] = text ?? "";
    trial.clear();
    if (key === "url") models.clear();
  }
</script>

<section class="card padded stack" aria-label={name} aria-busy={models.busy || trial.busy}>
  <div class="row">
    <h3 class="grow clip">{name}</h3>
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
    <Disclosure title="Key" bind:open={open.key}>
      {#if open.key}<Key {settings} />{/if}
    </Disclosure>
    <Disclosure title="Prompts" bind:open={open.prompts}>
      {#if open.prompts}<Prompts {project} llm={name} />{/if}
    </Disclosure>
    <Disclosure title="Narrating, judging and pace"><Tuning {project} {name} /></Disclosure>
  </div>
</section>

<style>
  h3 {
    font-size: 14px;
  }

  .pair {
    grid-template-columns: 3fr 2fr;
  }
</style>
