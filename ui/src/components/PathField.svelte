<!-- A path that can be typed, pasted, dropped or browsed for. -->
<script lang="ts" module>
  let lastChosen: string | undefined;
</script>

<script lang="ts">
  import { host, type PathRequest } from "../api";
  import { NO_PATH, takesDrop } from "../api/drop";
  import Button from "./Button.svelte";
  import Field from "./Field.svelte";
  import { toast } from "./toast.svelte";

  interface Props {
    label: string;
    value: string | null;
    kind?: PathRequest["kind"];
    extensions?: string[];
    hint?: string;
    placeholder?: string;
  }

  let { label, value = $bindable(), kind = "file", extensions, hint, placeholder }: Props = $props();

  async function browse(): Promise<void> {
    const path = await host.choosePath({ kind, title: label, near: value || lastChosen, extensions });
    if (path) value = lastChosen = path;
  }

  function dropped([path]: string[]): void {
    if (path) value = lastChosen = path;
    else toast.show(NO_PATH);
  }

  /** Windows copies a path with quotes around it. */
  function take(text: string): void {
    value = text.trim().replace(/^"(.*)"$/, "$1") || null;
  }
</script>

<Field {label} {hint}>
  {#snippet children(control)}
    <div class="row" {@attach takesDrop(dropped)}>
      <input
        {...control}
        type="text"
        spellcheck="false"
        autocomplete="off"
        {placeholder}
        value={value ?? ""}
        onchange={(event) => take(event.currentTarget.value)}
      />
      <Button onclick={() => toast.report(browse)}>Browse…<span class="unseen"> for {label}</span></Button>
    </div>
  {/snippet}
</Field>
