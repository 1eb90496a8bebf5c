<!-- One piece of advice: its steps, what it costs, and what falling short of it would do. -->
<script lang="ts">
  import type { AdviceView } from "../../api";
  import { Button } from "../../components";
  import { amount, percent } from "../../format";

  interface Props {
    advice: AdviceView;
    costModel: string;
    /** Follows "Try it", for those who can't see where the button is. */
    name: string;
    ontry: () => void;
  }

  let { advice, costModel, name, ontry }: Props = $props();

  const { change, spare, chance_if_short: short } = $derived(advice);
  const cost = $derived(change.costs.find(([model]) => model === costModel)?.[1] ?? null);
</script>

<ul class="grow stack gap-6">
  {#each change.steps as step, at (at)}<li>{step}.</li>{/each}
</ul>
{#if spare !== null}
  <p class="muted small">
    {spare > 0 ? `It still wins ${percent(spare)} short.` : "It fails 1% short."}
    {#if short !== null}A tenth short, the chance is {percent(short)}.{/if}
  </p>
{/if}
<div class="row">
  <p class="grow muted small figures">
    Cost {amount(cost, "score")}{change.chance === null ? "" : ` · chance ${percent(change.chance)}`}
  </p>
  <Button onclick={ontry}>Try it<span class="unseen"> {name}</span></Button>
</div>
