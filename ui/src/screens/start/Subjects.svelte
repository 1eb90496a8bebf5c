<!-- What a new project audits, with the checks that each choice leads to. -->
<script lang="ts">
  import { checks, type Subject } from "../../checks";

  let { value = $bindable() }: { value: Subject } = $props();
  const id = $props.id();
  const SUBJECTS: [Subject, string, string][] = [
    ["recommender", "A recommender", "You have ratings or clicks."],
    ["recourse", "A classifier", "You have a table of people."],
    ["concepts", "A text model", "You need no file to begin."],
    ["dialogue", "A chat assistant", "You have chat logs."],
  ];
</script>

<div role="radiogroup" aria-label="What is to be audited">
  {#each SUBJECTS as [subject, title, needs] (subject)}
    {const own = checks.filter((check) => check.subject === subject)}
    <label class={["card", { chosen: subject === value }]}>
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
      <span class="small">{own.map(({ title }) => title).join(", ")}</span>
      <span class="muted small">{needs}</span>
    </label>
  {/each}
</div>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(170px, 1fr));
    gap: 10px;
  }

  label {
    display: grid;
    align-content: start;
    padding: 12px;
    cursor: pointer;
  }

  .row {
    margin-bottom: 6px;
  }

  label:hover,
  .chosen {
    border-color: var(--chart-accent);
  }
</style>
