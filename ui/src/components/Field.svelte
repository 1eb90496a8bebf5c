<!-- A label, a control and a line of help. The control spreads the attributes that it is handed. -->
<script lang="ts" module>
  export interface ControlAttributes {
    id: string;
    "aria-describedby": string;
    "aria-invalid": boolean;
  }
</script>

<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    hint?: string;
    problem?: string | null;
    children: Snippet<[ControlAttributes]>;
  }

  let { label, hint, problem, children }: Props = $props();
  const id = $props.id();
</script>

<div class="stack gap-4">
  <label class="medium" for={id}>{label}</label>
  {@render children({ id, "aria-describedby": `${id}-hint`, "aria-invalid": Boolean(problem) })}
  <p id="{id}-hint" class={["small", problem ? "problem" : "muted"]} hidden={!problem && !hint}>{problem ?? hint}</p>
</div>

<style>
  .problem {
    color: var(--bad);
  }
</style>
