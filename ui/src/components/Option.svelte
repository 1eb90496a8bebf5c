<!-- A tick box or radio button with a name and a description. -->
<script lang="ts">
  interface Props {
    label: string;
    description?: string;
    checked: boolean;
    /** Makes it one of a group of radio buttons. */
    group?: string;
    onchange?: (checked: boolean) => void;
  }

  let { label, description, checked = $bindable(), group, onchange = (on) => (checked = on) }: Props = $props();
  const id = $props.id();
</script>

<label>
  <input
    type={group ? "radio" : "checkbox"}
    name={group}
    {checked}
    aria-labelledby={id}
    aria-describedby="{id}-description"
    onchange={(event) => onchange(event.currentTarget.checked)}
  />
  <span {id} class="medium">{label}</span>
  <span id="{id}-description" class="muted small description">{description}</span>
</label>

<style>
  label {
    display: grid;
    grid-template-columns: auto 1fr;
    align-content: start;
    align-items: start;
    column-gap: 9px;
  }

  input {
    margin-top: 2px;
  }

  .description {
    grid-column: 2;
  }
</style>
