<!-- Where a server's key comes from. A key typed here goes to the system keychain and nowhere else. -->
<script lang="ts">
  import { call, query, type LlmSettings } from "../../api";
  import { Button, Field, Loaded, TextField, toast } from "../../components";

  let { settings }: { settings: LlmSettings } = $props();
  const source = query("KeySource", () => ({ settings }));
  let typed = $state("");

  async function store(key: string | null): Promise<void> {
    typed = "";
    await call("StoreKey", { settings: $state.snapshot(settings), key });
    source.reload();
  }
</script>

<Loaded answer={source} waiting="Looking for a key…" lines={1}>
  {#snippet children(source)}
    {#if source.kind === "environment"}
      <p>The key comes from the environment variable <code>{source.variable}</code>.</p>
    {:else if source.kind === "keychain"}
      <div class="row">
        <p class="grow">The key is in the system keychain.</p>
        <Button onclick={() => toast.report(() => store(null))}>Forget it</Button>
      </div>
    {:else if source.keychain}
      <Field label="Key" hint="It is kept in the system keychain, never in the project.">
        {#snippet children(control)}
          <div class="row">
            <input {...control} type="password" autocomplete="off" bind:value={typed} />
            <Button disabled={!typed.trim()} onclick={() => toast.report(() => store(typed))}>Store it</Button>
          </div>
        {/snippet}
      </Field>
    {:else}
      <p class="muted">No key is sent. This machine has no keychain, so a key must come from a variable.</p>
    {/if}
  {/snippet}
</Loaded>
<div class="fields">
  <TextField
    lazy
    label="Key’s variable"
    hint="Its name, not the key."
    placeholder="None"
    bind:value={() => settings.key_env, (name) => Object.assign(settings, { key_env: name })}
  />
  <TextField
    lazy
    label="Key’s header"
    hint="For a gateway that wants its own, such as api-key."
    placeholder="The usual one"
    bind:value={() => settings.key_header, (name) => Object.assign(settings, { key_header: name })}
  />
</div>
