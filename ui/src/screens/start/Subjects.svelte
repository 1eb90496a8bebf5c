<!-- What a new project audits, with the checks that each choice leads to. -->
<script lang="ts">
  import { checks } from "../../checks";
  import type { Subject } from "../../checks/check";
  import { checksOf, recommender } from "../../checks/planned";

  let { value = $bindable() }: { value: Subject } = $props();
  const id = $props.id();
  const own = checks.flatMap(({ subject }) => subject ?? []);
  const subjects: Subject[] = [...own.filter(({ lead }) => lead), recommender, ...own.filter(({ lead }) => !lead)];
</script>

<div class="tiles" role="radiogroup" aria-label="What is to be audited">
  {#each subjects as subject (subject)}
    {const { needs, lead } = subject}
    {const title = lead?.title ?? subject.title}
    {const titles = checksOf(subject).map((check) => check.title)}
    <label class={["card padded stack gap-0", { chosen: subject === value, "span-all": lead }]}>
      <span class="row">
        <input
          type="radio"
          name={id}
          aria-label={title}
          checked={subject === value}
          onchange={() => (value = subject)}
        />
        <strong>{title}</strong>
      </span>
      <span class="small spaced">{lead?.text ?? titles.join(", ")}</span>
      <span class="muted small">{needs}</span>
    </label>
  {/each}
</div>

<style>
  div {
    --tile: 170px;
  }

  .chosen {
    border-color: var(--chart-accent);
  }
</style>
