<!-- Has the narrator explain the top pick of the edited history. It may call a server, so it waits to be asked. -->
<script lang="ts">
  import { untrack } from "svelte";

  import { Attempt, call, type Args, type Rewritten } from "../../api";
  import { Button, Failure } from "../../components";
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
        <blockquote class="large accent medium">“{text}”</blockquote>
        <p class="muted small">Its causes: {causes.map(({ title }) => title).join(", ")}.</p>
      {/if}
    </div>
    <div><Calls project={edit.project} keys={calls} title="Writer" /></div>
  {:else}
    <div>
      <Button disabled={writing.busy} onclick={() => writing.run(() => call("Rewrite", edit))}>
        {writing.busy ? "Writing…" : "Rewrite the explanation"}
      </Button>
    </div>
    {#if writing.error}<Failure error={writing.error} />{/if}
  {/if}
</div>
