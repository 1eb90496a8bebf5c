<script lang="ts">
  import { Attempt } from "../../api/attempt.svelte";
  import { call } from "../../api/call";
  import type { FoundOllama } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import Failure from "../../components/Failure.svelte";
  import { Plus, Search } from "../../components/icons";
  import Notice from "../../components/Notice.svelte";
  import TextField from "../../components/TextField.svelte";

  let { onpick }: { onpick: (url: string, model: string) => void } = $props();
  let url = $state<string | null>(null);
  const search = new Attempt<FoundOllama | null>();
</script>

<div class="card padded stack" aria-busy={search.busy}>
  <div class="row ask">
    <div class="grow">
      <TextField label="Ollama’s address" placeholder="Its usual place on this machine" bind:value={url} />
    </div>
    <Button icon={Search} disabled={search.busy} onclick={() => search.run(() => call("FindOllama", { url }))}>
      Find Ollama
    </Button>
  </div>
  {#if search.error}
    <Failure error={search.error} />
  {:else if search.value === null}
    <Notice urgent>No Ollama answers there. Start it, or check the address, and try again.</Notice>
  {:else if search.value}
    {const found = $derived(search.value)}
    <p class="muted" role="status">
      Ollama is at {found.url}{found.models.length ? ". Choose a model to add:" : ", but has no models yet."}
    </p>
    <div class="row wrap">
      {#each found.models as model (model)}
        <Button icon={Plus} onclick={() => onpick(found.url, model)}>{model}</Button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .ask {
    align-items: flex-end;
  }
</style>
