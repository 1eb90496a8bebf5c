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
    secret?: boolean;
    /** Makes it a field of several lines. */
    rows?: number;
  }

  let { label, value = $bindable(), hint, problem, placeholder, lazy, secret, rows }: Props = $props();

  function take(event: { currentTarget: { value: string } }): void {
    value = (lazy ? event.currentTarget.value.trim() : event.currentTarget.value) || null;
  }
</script>

<Field {label} {hint} {problem}>
  {#snippet children(control)}
    {#if rows}<textarea {...control} {rows} {placeholder} value={value ?? ""} oninput={take}></textarea>{:else}<input
        {...control}
        type={secret ? "password" : "text"}
        spellcheck="false"
        autocomplete="off"
        {placeholder}
        value={value ?? ""}
        oninput={lazy ? undefined : take}
        onchange={take}
      />{/if}
  {/snippet}
</Field>
