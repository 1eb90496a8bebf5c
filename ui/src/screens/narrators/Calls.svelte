<!-- A button that opens the stored calls behind a sentence or a grade: each prompt, and its raw reply. -->
<script lang="ts">
  import { query } from "../../api";
  import { Button, Dialog, Loaded, Pager } from "../../components";
  import { FileText } from "../../components/icons";
  import { count, counted } from "../../format";
  import { messages, tidied } from "./transcript";

  let { project, keys, title }: { project: string; keys: string[]; title: string } = $props();
  let at = $state<number | null>(null);
  const shown = query("Calls", () => (at === null ? null : { project, keys: keys.slice(at, at + 1) }));
</script>

{#if keys.length}
  <Button icon={FileText} onclick={() => (at = 0)}>{title}: {counted(keys.length, "call")}</Button>
{/if}
{#if at !== null}
  {const place = $derived(at)}
  <Dialog wide {title} onclose={() => (at = null)}>
    <Pager
      back={["Previous call", place > 0]}
      on={["Next call", place + 1 < keys.length]}
      onstep={(by) => (at = place + by)}
    >
      <span class="figures muted">Call {count(place + 1)} of {count(keys.length)}</span>
    </Pager>
    <Loaded answer={shown} waiting="Reading the call…">
      {#snippet children([call])}
        {#if call}
          <p class="muted">
            Answered by <strong>{call.model ?? call.server}</strong> at {call.host}{call.repeat.startsWith("null")
              ? ", for a random set"
              : ""}.
            {#if call.prompt_tokens !== null && call.reply_tokens !== null}
              {count(call.prompt_tokens)} prompt and {count(call.reply_tokens)} reply tokens.
            {/if}
          </p>
          <!-- svelte-ignore a11y_no_noninteractive_tabindex (The keyboard must be able to scroll it.) -->
          <div
            class="card padded stack scroll subtle transcript"
            tabindex="0"
            role="group"
            aria-label="Prompt and reply"
          >
            {#each messages(call.request) as { role, content }, at (at)}
              <div>
                <h3 class="muted small">{role}</h3>
                <pre>{content}</pre>
              </div>
            {/each}
            <div>
              <h3 class="muted small">Raw reply, status {call.status}</h3>
              <pre>{tidied(call.reply)}</pre>
            </div>
          </div>
          <p class="prose">
            {#if call.text === null}Unscored: {call.reason}.{:else}Read as <strong>“{call.text}”</strong>{/if}
          </p>
        {:else}
          <p class="muted">This call is not in the project.</p>
        {/if}
      {/snippet}
    </Loaded>
  </Dialog>
{/if}

<style>
  .transcript {
    max-height: 46vh;
  }
</style>
