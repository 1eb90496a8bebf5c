<script lang="ts">
  import Field from "./Field.svelte";

  interface Props {
    label: string;
    /** Null when the field is empty. */
    value: string | null;
    hint?: string;
    problem?: string | null;
    placeholder?: string;
    /** Takes the text only on Enter or on leaving, for values that are acted on at once. */
    lazy?: boolean;
  }

  let { label, value = $bindable(), hint, problem, placeholder, lazy }: Props = $props();

  function take(event: { currentTarget: HTMLInputElement }): void {
    value = (lazy ? event.currentTarget.value.trim() : event.currentTarget.value) || null;
  }
</script>

<Field {label} {hint} {problem}>
  {#snippet children(control)}
    <input
      {...control}
      type="text"
      spellcheck="false"
      autocomplete="off"
      {placeholder}
      value={value ?? ""}
      oninput={lazy ? undefined : take}
      onchange={take}
    />
  {/snippet}
</Field>
