<!-- What a project opens with: which system has which fault, over all checks. -->
<script lang="ts">
  import { Disclosure, Loaded, Section, Sentence, VerdictIcon } from "../../components";
  import type { Project } from "../../shell/project.svelte";
  import { queryStored } from "../../shell/stored";
  import Criteria from "./Criteria.svelte";
  import Systems from "./Systems.svelte";

  let { project }: { project: Project } = $props();
  const opening = queryStored("Opening", () => ({ project }));
</script>

<Loaded answer={opening} waiting="Summing up the cases…" lines={8}>
  {#snippet children({ headline, lead, scope, systems, controls, built_in, criteria, unknown })}
    <div class="stack gap-10">
      <div class="row answer">
        <VerdictIcon verdict={headline.verdict} size={20} />
        <div>
          <h2>{headline.text}</h2>
          {#if lead}<p class="muted">{lead}</p>{/if}
        </div>
      </div>
      {#if systems.length}<Systems {project} {systems} label="Audited systems" />{/if}
      {#each [controls, built_in].filter((fold) => fold.systems.length) as fold (fold.title)}
        <Disclosure title={fold.title} note={fold.lead} open={fold === built_in && headline.verdict === "neutral"}>
          <Systems {project} systems={fold.systems} label={fold.title} />
        </Disclosure>
      {/each}
    </div>
    {#if criteria.length}
      <Section
        title="Criteria"
        lead="The limits that the plan sets. In brackets is how far chance may have moved a value."
      >
        <Criteria {project} {criteria} />
      </Section>
    {/if}
    <Section title="What was tested, and what is not known" lead={scope}>
      {#if unknown.length}
        <ul class="card ruled">
          {#each unknown as text (text)}<li class="doubt"><Sentence {text} /></li>{/each}
        </ul>
      {/if}
    </Section>
  {/snippet}
</Loaded>

<style>
  .answer {
    align-items: start;
    font-size: 20px;
  }

  h2 {
    font-size: 20px;
    letter-spacing: -0.02em;
    overflow-wrap: anywhere;
  }

  .answer p {
    font-size: 13px;
  }

  .doubt {
    padding: 8px 14px;
  }
</style>
