<script lang="ts">
  import type { GroupsPlan, Plan } from "../../api";
  import { subjectsOf } from "../../checks/planned";
  import { Section, TextField } from "../../components";
  import { capitalised } from "../../format";
  import FileCard from "../data/FileCard.svelte";
  import { groupNames } from "./thresholds";

  let { plan = $bindable() }: { plan: Plan } = $props();
  const groups = $derived(plan.groups ?? { by: [], users: null, cuts: {}, read: { columns: {} } });
  const offered = $derived(subjectsOf(plan).map((subject) => subject.groups));
  /** What a row of the users file describes. */
  const member = $derived(plan.recommender ? "user" : offered.findLast((own) => own.member)?.member);
  const sources = $derived([...offered.map(({ by }) => by), ...(member ? ["a column of the file below"] : [])]);

  function change(part: Partial<GroupsPlan>): void {
    const next = { ...groups, ...part };
    const cuts = Object.entries(next.cuts).filter(([name, cuts]) => next.by.includes(name) && cuts?.length);
    plan.groups = next.by.length || next.users ? { ...next, cuts: Object.fromEntries(cuts) } : null;
  }

  const numbers = (text: string | null): number[] =>
    groupNames(text)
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
        bind:value={() => groups.by.join(", "), (text) => change({ by: groupNames(text) })}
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
