<script lang="ts">
  import { Attempt, call, type FoundOllama } from "../../api";
  import { Button, Failure, Notice, TextField } from "../../components";
  import { Plus, Search } from "../../components/icons";

  let { onpick }: { onpick: (url: string, model: string) => void } = $props();
  let url = $state<string | null>(null);
  const search = new Attempt<FoundOllama | null>();
</script>

<div class="card padded stack" aria-busy={search.busy}>
  <div class="row level">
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
