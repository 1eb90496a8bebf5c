<!-- Text that is no number leaves `value` as it was before the typing began, and holds up the form until it is put right. -->
<script lang="ts" generics="Value extends number | null">
  import Field from "./Field.svelte";
  import { readNumber } from "./numbers";
  import { unfinished } from "./unfinished";

  interface Props {
    label: string;
    value: Value;
    hint?: string;
    /** What an empty field means. Without it, a number is required. */
    blank?: string;
    min?: number;
    /** Only with `min`. */
    max?: number;
    fractional?: boolean;
  }

  let { label, value = $bindable(), hint, blank, min, max, fractional = false }: Props = $props();
  let typing = $state.raw<{ text: string; before: Value; problem: string | null } | null>(null);
  let focused = $state(false);
  /** A value that was set from elsewhere takes the place of faulty text. */
  const shown = $derived(focused || (typing?.problem && typing.before === value) ? typing : null);

  function take(text: string): void {
    const before = shown ? shown.before : value;
    const read = !text.trim() && blank !== undefined ? { number: null } : readNumber(text, fractional, min, max);
    [typing, focused] = [{ text, before, problem: "problem" in read ? read.problem : null }, true];
    const next = "number" in read ? (read.number as Value) : before;
    if (next !== value) value = next;
  }

  function onblur(): void {
    focused = false;
    if (!typing?.problem) typing = null;
  }
</script>

<Field {label} {hint} problem={shown?.problem}>
  {#snippet children(control)}
    <input
      {...control}
      class="figures"
      type="text"
      inputmode="decimal"
      autocomplete="off"
      placeholder={blank}
      value={shown?.text ?? value ?? ""}
      oninput={(event) => take(event.currentTarget.value)}
      {onblur}
      {@attach shown?.problem && unfinished}
    />
  {/snippet}
</Field>
