<script lang="ts">
  import type { SettingsProps } from "../../src/checks/check";
  import { NumberField } from "../../src/components";

  let { settings = $bindable() }: SettingsProps<{ most_words: number }> = $props();
</script>

<NumberField label="Most words" min={1} bind:value={settings.most_words} />
