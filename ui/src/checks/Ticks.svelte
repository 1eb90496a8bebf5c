<!-- Any number of a plan's choices, as a list of their names. -->
<script lang="ts" generics="Name extends string">
  import type { Choice } from "../api/types";
  import Option from "../components/Option.svelte";
  import Options from "../components/Options.svelte";
  import { toggled } from "./toggled";

  interface Props {
    label: string;
    hint: string;
    choices: Choice[];
    ticked: Name[];
  }

  let { label, hint, choices, ticked = $bindable() }: Props = $props();
</script>

<Options {label} {hint}>
  {#each choices as { name, description } (name)}
    <Option
      label={name}
      {description}
      checked={ticked.includes(name as Name)}
      onchange={(on) => (ticked = toggled(ticked, name as Name, on))}
    />
  {/each}
</Options>
