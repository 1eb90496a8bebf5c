<!-- Has the narrator explain the top pick of the edited history. It may call a server, so it waits to be asked. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { Attempt } from "../../api/attempt.svelte";
  import { call, type Args } from "../../api/call";
  import type { Rewritten } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import Failure from "../../components/Failure.svelte";
  import Calls from "../../screens/narrators/Calls.svelte";

  let { edit }: { edit: Args<"Rewrite"> } = $props();
  const writing = new Attempt<Rewritten>();
  const asked = $derived(JSON.stringify(edit));

  $effect(() => {
    void asked;
    untrack(() => writing.clear());
  });
</script>

<div class="stack" aria-busy={writing.busy}>
  {#if writing.value}
    {const { target, causes, text, reason, calls } = $derived(writing.value)}
    <div role="status">
      {#if target}<p class="muted small">{edit.narrator} explains {target.title}:</p>{/if}
      {#if text === null}
        <p class="muted">No sentence was written: {reason}.</p>
      {:else}
        <blockquote class="prose">“{text}”</blockquote>
        <p class="muted small">Its causes: {causes.map(({ title }) => title).join(", ")}.</p>
      {/if}
    </div>
    <div><Calls project={edit.project} keys={calls} title="Narrator" /></div>
  {:else}
    <div>
      <Button disabled={writing.busy} onclick={() => writing.run(() => call("Rewrite", edit))}>
        {writing.busy ? "Writing…" : "Rewrite the explanation"}
      </Button>
    </div>
    {#if writing.error}<Failure error={writing.error} />{/if}
  {/if}
</div>

<style>
  blockquote {
    margin: 2px 0;
    color: var(--accent-ink);
    font-size: 14px;
    font-weight: 500;
  }
</style>
