<!-- The keys of an [llm.NAME] table that few people change. -->
<script lang="ts">
  import type { LlmSettings } from "../../api";
  import { NumberField, Select, TextField } from "../../components";
  import type { Project } from "../../shell/project.svelte";

  let { project, name }: { project: Project; name: string } = $props();
  const settings = $derived(project.draft.llm[name] as LlmSettings);
  const written = $derived(Object.keys(settings.extra_body).length ? JSON.stringify(settings.extra_body) : null);
  let unread = $state<string | null>(null);

  function write(text: string | null): void {
    try {
      const fields: unknown = JSON.parse(text ?? "{}");
      unread = fields?.constructor === Object ? null : text;
      if (unread === null) settings.extra_body = fields as LlmSettings["extra_body"];
    } catch {
      unread = text;
    }
  }
</script>

<div class="fields">
  <Select
    label="Writes from"
    options={{ causes: "The real causes", history: "The history and item" }}
    bind:value={settings.narrate_from}
  />
  <NumberField label="Temperature" hint="A judge is asked at 0." min={0} fractional bind:value={settings.temperature} />
  <Select
    label="Judges by"
    hint="Small models do better by margin."
    options={{ grade: "A written grade", margin: "The margin of yes over no" }}
    bind:value={settings.grading}
  />
  {#if settings.grading === "margin"}
    <NumberField label="Margin needed" fractional bind:value={settings.margin_threshold} />
  {/if}
  <Select
    label="Protocol"
    options={{ auto: "Detect it", openai: "OpenAI’s", ollama: "Ollama’s" }}
    bind:value={settings.api}
  />
  <NumberField label="Calls at once" min={1} bind:value={settings.concurrency} />
  <NumberField label="Calls a minute" blank="No limit" min={0} fractional bind:value={settings.requests_per_minute} />
  <NumberField label="Time-out, in seconds" min={0} fractional bind:value={settings.timeout_seconds} />
  <NumberField label="Retries" min={0} bind:value={settings.retries} />
  <NumberField label="Longest wait, in seconds" min={0} fractional bind:value={settings.max_wait_seconds} />
  <NumberField label="Context, in tokens" blank="The server’s" min={64} bind:value={settings.context_tokens} />
  <NumberField
    label="Tokens for thinking"
    hint="At 0, it gets them if it thinks."
    min={0}
    bind:value={settings.reasoning_tokens}
  />
  <TextField
    lazy
    label="Reasoning effort"
    hint="Such as none, low or high."
    placeholder="The model’s own"
    bind:value={settings.reasoning_effort}
  />
  <div class="span-all">
    <TextField
      lazy
      label="Further fields"
      hint="JSON that is added to every request."
      placeholder={'{"top_p": 0.9}'}
      problem={unread === null ? null : "This is no JSON object, so it is not in the plan."}
      bind:value={() => unread ?? written, write}
    />
  </div>
</div>
