<script lang="ts">
  import type { Users } from "../../api";
  import { NumberField, Select, TextField } from "../../components";
  import { listed } from "../../lists";
  import { SAMPLE_SIZE } from "../data/suggestions";

  interface Props {
    users: Users | null;
    label?: string;
    /** What it is called to take no sample. */
    all?: string;
  }

  let { users = $bindable(), label = "Users to audit", all = "Everyone with a history" }: Props = $props();
  const kind = $derived(users === null ? "all" : Array.isArray(users) ? "ids" : "sample");
</script>

<Select
  {label}
  options={{ sample: "A random sample", all, ids: "These ids" }}
  bind:value={() => kind, (kind) => (users = kind === "sample" ? SAMPLE_SIZE : kind === "ids" ? [] : null)}
/>
{#if typeof users === "number"}
  <NumberField label="Sample size" hint="More give tighter intervals." min={1} bind:value={users} />
{:else if users}
  {const ids = $derived(users.join(", "))}
  <TextField
    lazy
    label="Ids"
    hint="With commas between them."
    bind:value={() => ids, (text) => (users = listed(text))}
  />
{/if}
