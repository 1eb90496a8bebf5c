<!-- A number of a person's, on a slider over its steps or typed. -->
<script lang="ts">
  import type { Trait } from "../../api";
  import { Field } from "../../components";
  import { readNumber } from "../../components/numbers";

  /** `value` is as the table would have it. */
  let { trait, hint, value = $bindable() }: { trait: Trait; hint: string; value: string } = $props();
  /** It stands while the value is the one that it gave, or left as it was. */
  let typing = $state.raw<{ text: string; value: string; problem: string | null } | null>(null);

  const typed = $derived(typing?.value === value ? typing : null);
  const steps = $derived(trait.options.map(({ text }) => Number(text)));
  const gaps = $derived(steps.map((step) => Math.abs(step - Number(value))));
  const place = $derived(gaps.indexOf(Math.min(...gaps)));
  const words = $derived(trait.options.find(({ text }) => text === value)?.words ?? value);

  function take(text: string): void {
    const read = readNumber(text, !steps.every(Number.isInteger));
    const next = "number" in read ? String(read.number) : value;
    typing = { text, value: next, problem: "problem" in read && text.trim() ? read.problem : null };
    value = next;
  }
</script>

<Field label={trait.name} {hint} problem={typed?.problem}>
  {#snippet children(control)}
    <div class="row">
      <input
        class="grow"
        type="range"
        aria-label={trait.name}
        aria-valuetext={words}
        max={steps.length - 1}
        value={place}
        oninput={(event) => (value = trait.options[event.currentTarget.valueAsNumber]?.text ?? value)}
      />
      <input
        {...control}
        class="number"
        type="text"
        inputmode="decimal"
        autocomplete="off"
        value={typed?.text ?? words}
        oninput={(event) => take(event.currentTarget.value)}
        onblur={() => (typing = null)}
      />
    </div>
  {/snippet}
</Field>

<style>
  .row .number {
    flex: none;
    width: 92px;
  }

  [type="range"] {
    height: 24px;
    background: linear-gradient(var(--control), var(--control)) center / 100% 2px no-repeat;
    appearance: none;
    cursor: pointer;
  }

  [type="range"]::-webkit-slider-thumb {
    width: 16px;
    height: 16px;
    border-radius: 50%;
    background: var(--accent);
    appearance: none;
  }
</style>
