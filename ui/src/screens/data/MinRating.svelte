<script lang="ts">
  import { NumberField } from "../../components";

  let { value = $bindable() }: { value: number | null } = $props();
</script>

<div>
  <NumberField
    label="Least rating that counts as a like"
    hint="A user’s history holds the items rated this or more."
    blank="Every row counts"
    fractional
    bind:value
  />
</div>

<style>
  div {
    max-width: 320px;
  }
</style>
