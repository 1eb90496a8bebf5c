<!-- What came of following the advice that was given, beside the cheapest recourse. -->
<script lang="ts">
  import type { AdviceRow } from "../../api";
  import { Badge, Section, Sentence } from "../../components";
  import { capitalised, percent } from "../../format";

  let { advice: rows }: { advice: AdviceRow[] } = $props();
</script>

{#snippet list(steps: string[])}
  <ul class="stack gap-6">
    {#each steps as step, at (at)}<li>{capitalised(step)}.</li>{/each}
  </ul>
{/snippet}

<Section title="Advice" lead="Whyso did what the person was told to do, and asked the model again.">
  {#each rows as { advice, steps, works, chance_after, reason, cheapest }, at (at)}
    <div class="tiles">
      <div class="card padded stack" role="group" aria-label="What it advised">
        <div class="row">
          <h3 class="grow">What it advised</h3>
          <Badge verdict={works === null ? "warning" : works ? "passed" : "failed"}>
            {works === null ? "Not applied" : works ? "Accepted" : "Still refused"}
          </Badge>
        </div>
        {#if advice}<blockquote class="muted">“{advice}”</blockquote>{/if}
        {#if steps.length}{@render list(steps)}{/if}
        {#if reason}<p class="muted">Not applied, as <Sentence text={reason} />.</p>{/if}
        {#if chance_after !== null}
          <p class="muted small">The chance of the wanted decision is then {percent(chance_after)}.</p>
        {/if}
      </div>
      <div class="card padded stack" role="group" aria-label="The cheapest recourse">
        <div class="row">
          <h3 class="grow">The cheapest recourse</h3>
          <Badge verdict={cheapest ? "passed" : "neutral"}>{cheapest ? "Accepted" : "None found"}</Badge>
        </div>
        {#if cheapest}{@render list(cheapest)}{:else}<p class="muted">The search found no change that wins.</p>{/if}
      </div>
    </div>
  {/each}
</Section>
