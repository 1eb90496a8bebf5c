<script lang="ts">
  import type { Limits } from "../../api";
  import { NumberField } from "../../components";

  let { limits = $bindable() }: { limits: Limits } = $props();
</script>

<div class="fields">
  <NumberField label="Most calls" blank="No cap" min={0} bind:value={limits.calls} />
  <NumberField label="Most tokens" blank="No cap" min={0} bind:value={limits.tokens} />
</div>
