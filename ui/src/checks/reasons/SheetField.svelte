<!-- A decision maker's prompts, answers or dictionary. -->
<script lang="ts">
  import type { MakerPlan } from "../../api";
  import { PathField } from "../../components";
  import { kindOf } from "./makers";
  import Reading from "./Reading.svelte";

  let { maker = $bindable(), key }: { maker: MakerPlan; key: "texts" | "answers" | "dictionary" } = $props();

  const SHEETS = {
    texts: {
      label: "Prompts and their edits",
      hint: "The columns case, edit, factor and text; perhaps kind. An original has no edit.",
      roles: ["case", "edit", "factor", "text", "kind"],
    },
    answers: {
      label: "Recorded answers",
      hint: "The columns case, edit and answer; perhaps count, and system, which holds the systems’ names.",
      roles: ["case", "edit", "answer", "count", "system"],
    },
    dictionary: {
      label: "Dictionary of reasons",
      hint: "The columns code, wording and column. Without it, a reason must be a column’s name.",
      roles: ["code", "wording", "column"],
    },
    wordings: {
      label: "Other words for the factors",
      hint: "Optional. A table with the columns wording and factor.",
      roles: ["wording", "column"],
    },
  };
  const { label, hint, roles } = $derived(
    SHEETS[key === "dictionary" && kindOf(maker) !== "refusal" ? "wordings" : key],
  );
  const path = $derived(maker[key]);
</script>

<div class="stack gap-4">
  <PathField
    {label}
    hint={path ? undefined : hint}
    bind:value={() => path, (to) => (maker[key] = to ?? (key === "dictionary" ? null : ""))}
  />
  {#if path}<Reading bind:maker {key} {label} {path} {roles} />{/if}
</div>
