<script lang="ts">
  import type { Review } from "../../api";
  import { Badge, Button } from "../../components";
  import { moment } from "../../format";
  import { KINDS } from "./kinds";

  let { reviews, withdraws = $bindable() }: { reviews: Review[]; withdraws: number | null } = $props();
</script>

<ul class="card ruled entries" aria-label="Earlier reviews">
  {#each reviews as { number, kind, by, date, reason, detail, withdrawn } (number)}
    {const { icon: Glyph, name } = $derived(KINDS[kind])}
    <li>
      <div class="row">
        <Glyph size={14} aria-hidden="true" />
        <strong>{number}. {name}</strong>
        <span class="muted small grow">{by}, {moment(date)}</span>
        {#if withdrawn}
          <Badge>Withdrawn</Badge>
        {:else if kind !== "withdrawal"}
          <Button kind="quiet" onclick={() => (withdraws = withdraws === number ? null : number)}>
            {withdraws === number ? "Keep" : "Withdraw"}<span class="unseen"> review {number}</span>
          </Button>
        {/if}
      </div>
      {#if detail}<p class="muted">{detail}</p>{/if}
      {#if reason}<p>{reason}</p>{/if}
    </li>
  {/each}
</ul>

<style>
  p {
    padding-left: 22px;
  }
</style>
