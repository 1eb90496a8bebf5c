<!-- Adds a language model to the plan, or changes where one is asked. The Writers screen has its other settings. -->
<script lang="ts">
  import { untrack } from "svelte";

  import type { LlmSettings, Plan } from "../../api";
  import { Dialog, Disclosure, NumberField, TextField } from "../../components";
  import FindOllama from "../../screens/narrators/FindOllama.svelte";
  import Key from "../../screens/narrators/Key.svelte";
  import { freeName, nameProblem } from "../../screens/narrators/names";
  import { takenNames } from "./makers";

  interface Props {
    plan: Plan;
    /** Null for a new one. */
    name: string | null;
    blank: LlmSettings;
    onsave: (name: string) => void;
    onclose: () => void;
  }

  let { plan, name: known, blank, onsave, onclose }: Props = $props();

  const taken = $derived({ ...plan.llm, ...plan.narrator, ...plan.responder, ...takenNames(plan.reasons ?? []) });
  let name = $state<string | null>(untrack(() => known ?? freeName("model", taken)));
  let settings = $state(untrack(() => structuredClone($state.snapshot(plan.llm[known ?? ""] ?? blank))) as LlmSettings);
  const problem = $derived(known ? null : nameProblem(name ?? "", taken));

  function onsubmit(): void {
    if (!name) return;
    Object.assign(plan.llm, { [name]: settings });
    onsave(name);
    onclose();
  }
</script>

<Dialog
  wide
  title={known ? `The language model ${known}` : "Add a language model"}
  action={known ? "Change" : "Add"}
  ready={!problem && Boolean(settings.url && settings.model)}
  {onsubmit}
  {onclose}
>
  <FindOllama onpick={(url, model) => Object.assign(settings, { url, model })} />
  <TextField
    label="Address"
    hint="Prompts and explanations are sent here. You see how many before a run."
    placeholder="https://api.example.com/v1"
    bind:value={() => settings.url, (url) => (settings.url = url?.trim() ?? "")}
  />
  <div class="fields">
    <TextField label="Model" bind:value={() => settings.model, (model) => (settings.model = model?.trim() ?? "")} />
    <NumberField label="Temperature" hint="As in production." min={0} fractional bind:value={settings.temperature} />
    {#if !known}<TextField label="Name" hint="Findings will call it this." {problem} bind:value={name} />{/if}
  </div>
  {#if settings.url}<Disclosure title="Key"><Key {settings} /></Disclosure>{/if}
</Dialog>
