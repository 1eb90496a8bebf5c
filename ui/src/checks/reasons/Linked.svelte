<script lang="ts">
  import { TextField } from "../../components";
  import { listed } from "../../lists";

  let { linked = $bindable() }: { linked: string[][] } = $props();
  const sets = (text: string | null): string[][] =>
    (text ?? "")
      .split(";")
      .map(listed)
      .filter((set) => set.length);
</script>

<TextField
  lazy
  label="Columns that are undone together"
  hint="With commas between them, and a semicolon between sets: age, months_employed; cards, card_limit."
  bind:value={() => linked.map((set) => set.join(", ")).join("; "), (text) => (linked = sets(text))}
/>
