<script lang="ts">
  import type { Users } from "../../api/types";
  import NumberField from "../../components/NumberField.svelte";
  import Select from "../../components/Select.svelte";
  import TextField from "../../components/TextField.svelte";
  import { SAMPLE_SIZE } from "../data/suggestions";

  let { users = $bindable() }: { users: Users | null } = $props();
  const kind = $derived(users === null ? "all" : Array.isArray(users) ? "ids" : "sample");
  const ids = (text: string | null): string[] =>
    (text ?? "")
      .split(",")
      .map((id) => id.trim())
      .filter(Boolean);
</script>

<Select
  label="Users to audit"
  options={[
    ["sample", "A random sample"],
    ["all", "Everyone with a history"],
    ["ids", "These ids"],
  ]}
  bind:value={() => kind, (kind) => (users = kind === "sample" ? SAMPLE_SIZE : kind === "ids" ? [] : null)}
/>
{#if typeof users === "number"}
  <NumberField label="Sample size" hint="More give tighter intervals." min={1} bind:value={users} />
{:else if users}
  {const listed = $derived(users.join(", "))}
  <TextField
    lazy
    label="Ids"
    hint="With commas between them."
    bind:value={() => listed, (text) => (users = ids(text))}
  />
{/if}
