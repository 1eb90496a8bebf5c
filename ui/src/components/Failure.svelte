<!-- An error's cause and its hint. -->
<script lang="ts">
  import { codeQuestion } from "../api/consent.svelte";
  import type { ApiError } from "../api/types";
  import Button from "./Button.svelte";
  import { X } from "./icons";
  import Notice from "./Notice.svelte";
  import Sentence from "./Sentence.svelte";
  import { inWindow } from "./wording";

  let { error, retry, dismiss }: { error: ApiError; retry?: () => unknown; dismiss?: () => unknown } = $props();
  const { message, hint } = $derived(inWindow(error));
  const stopped = $derived(error.code === "cancelled" || error.code === "paused");

  /** If the model has changed meanwhile, trying again asks about it as it is now. */
  async function allow(): Promise<void> {
    if (error.consent && (await codeQuestion.ask(error.consent).catch(() => true))) retry?.();
  }
</script>

<Notice verdict={stopped ? "neutral" : "failed"} urgent>
  <p class="cause"><Sentence text={message} /></p>
  <p><Sentence text={hint} /></p>
  {#snippet actions()}
    {#if error.consent}
      <Button onclick={allow}>Allow…</Button>
    {:else if retry}
      <Button onclick={retry}>{stopped ? "Resume" : "Try again"}</Button>
    {/if}
    {#if dismiss}<Button kind="quiet" icon={X} label="Dismiss" onclick={dismiss} />{/if}
  {/snippet}
</Notice>

<style>
  .cause {
    font-weight: 550;
    white-space: pre-wrap;
  }
</style>
