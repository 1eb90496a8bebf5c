<script lang="ts">
  import type { Choice, Plan } from "../../api";
  import Coverage from "./Coverage.svelte";
  import ModelFields from "./ModelFields.svelte";

  let { plan = $bindable(), models }: { plan: Plan; models: Choice[] } = $props();
</script>

{#if plan.recommender}
  {const { interactions, model, item_ids } = $derived(plan.recommender)}
  {const needsIds = $derived(!model.includes("://") && !models.some(({ name }) => name === model))}
  <div class="card padded stack">
    <ModelFields bind:recommender={plan.recommender} {models} />
    <Coverage {plan} ready={Boolean(interactions && model && (item_ids || !needsIds))} />
  </div>
{/if}
