<script lang="ts">
  import type { GroupsPlan, Plan } from "../../api/types";
  import Section from "../../components/Section.svelte";
  import TextField from "../../components/TextField.svelte";
  import { capitalised } from "../../format";
  import FileCard from "../data/FileCard.svelte";
  import { listed } from "./thresholds";

  let { plan = $bindable() }: { plan: Plan } = $props();
  const groups = $derived(plan.groups ?? { by: [], users: null, cuts: {}, read: { columns: {} } });
  /** What a row of the users file describes. */
  const member = $derived(plan.recommender ? "user" : plan.dialogue ? "dialogue" : plan.concepts ? "text" : null);
  const sources = $derived(
    [
      plan.recommender && "“history” for the length of a history",
      plan.dialogue && "“turns” for the length of a dialogue",
      plan.concepts && "a concept",
      plan.recourse && "a column of the recourse table",
      member && "a column of the file below",
    ].filter(Boolean),
  );

  function change(part: Partial<GroupsPlan>): void {
    const next = { ...groups, ...part };
    const cuts = Object.entries(next.cuts).filter(([name, cuts]) => next.by.includes(name) && cuts?.length);
    plan.groups = next.by.length || next.users ? { ...next, cuts: Object.fromEntries(cuts) } : null;
  }

  const numbers = (text: string | null): number[] =>
    listed(text)
      .map(Number)
      .filter(Number.isFinite)
      .sort((a, b) => a - b);
</script>

{#if sources.length}
  <Section
    title="Groups"
    lead="Findings and verdicts are also given for each group, with its gap to the rest. Protected columns always make groups."
  >
    <div class="card padded stack">
      <TextField
        lazy
        label="Group by"
        placeholder="No groups"
        hint="With commas between them: {sources.join('; ')}."
        bind:value={() => groups.by.join(", "), (text) => change({ by: listed(text) })}
      />
      {#if member}
        <FileCard
          bare
          kind="table"
          label="{capitalised(member)}s file"
          hint="A row for each {member}: an id, and columns such as age or country."
          bind:path={() => groups.users, (users) => change({ users })}
          bind:options={() => groups.read, (read) => change({ read })}
        />
      {/if}
      {#if groups.by.length}
        <div class="fields">
          {#each groups.by as name (name)}
            <TextField
              lazy
              label="Cut {name} at"
              placeholder="Its median"
              hint="Only for numbers, such as 20, 50."
              bind:value={
                () => groups.cuts[name]?.join(", ") ?? null,
                (text) => change({ cuts: { ...groups.cuts, [name]: numbers(text) } })
              }
            />
          {/each}
        </div>
      {/if}
    </div>
  </Section>
{/if}
