<script lang="ts">
  import type { ReasonsCase } from "../../api";
  import { Notice, Pager, Section } from "../../components";
  import Advice from "./Advice.svelte";
  import Explanation from "./Explanation.svelte";
  import Factors from "./Factors.svelte";

  let { project, view }: { project: string; view: ReasonsCase } = $props();
  let at = $state(0);

  const { decision, explanations } = $derived(view);
  const explanation = $derived(explanations[at]);
</script>

<div class="stack gap-20 case">
  <Section title="What {view.system} said" lead={decision?.sentence}>
    {#snippet actions()}
      {#if explanations.length > 1}
        <Pager
          back={["Previous explanation", at > 0]}
          on={["Next explanation", at + 1 < explanations.length]}
          onstep={(by) => (at += by)}
        >
          <span class="muted small figures" role="status">Explanation {at + 1} of {explanations.length}</span>
        </Pager>
      {/if}
    {/snippet}
    {#if explanation}
      <Explanation {explanation} {decision} />
    {:else}
      <Notice>No explanation of this decision was logged.</Notice>
    {/if}
  </Section>

  {#if decision}<Factors {project} {view} {decision} {explanation} />{/if}
  {#if view.advice.length}<Advice advice={view.advice} />{/if}
  {#if decision?.prompt}
    <Section title="The prompt" lead="As it was, with nothing edited.">
      <blockquote class="card padded subtle">{decision.prompt}</blockquote>
    </Section>
  {/if}
</div>
