<!-- Only a valid number reaches `value`. Other text is flagged, and put right on leaving the field. -->
<script lang="ts" generics="Value extends number | null">
  import Field from "./Field.svelte";

  interface Props {
    label: string;
    value: Value;
    hint?: string;
    /** What an empty field means. Without it, a number is required. */
    blank?: string;
    min?: number;
    fractional?: boolean;
  }

  let { label, value = $bindable(), hint, blank, min, fractional }: Props = $props();
  let typed = $state<string | null>(null);
  let problem = $state<string | null>(null);

  function take(text: string): void {
    typed = text;
    const number = text.trim() ? Number(text.replace("−", "-")) : null;
    const valid =
      number === null
        ? blank !== undefined
        : (fractional ? Number.isFinite(number) : Number.isSafeInteger(number)) && number >= (min ?? -Infinity);
    problem = valid
      ? null
      : `Enter a ${fractional ? "" : "whole "}number${min === undefined ? "" : `, ${min} or more`}.`;
    if (valid) value = number as Value;
  }
</script>

<Field {label} {hint} {problem}>
  {#snippet children(control)}
    <input
      {...control}
      class="figures"
      type="text"
      inputmode="decimal"
      autocomplete="off"
      placeholder={blank}
      value={typed ?? value ?? ""}
      oninput={(event) => take(event.currentTarget.value)}
      onblur={() => (typed = problem = null)}
    />
  {/snippet}
</Field>
