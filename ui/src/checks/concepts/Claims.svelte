<!-- Vendors' claims, each graded like a method. -->
<script lang="ts">
  import type { ConceptGraph, ConceptsPlan } from "../../api";
  import { Button, Dialog, TextField } from "../../components";
  import { Plus } from "../../components/icons";
  import Claim from "./Claim.svelte";

  let { claims = $bindable(), graph }: { claims: ConceptsPlan["claims"]; graph: ConceptGraph } = $props();
  let adding = $state<{ name: string | null } | null>(null);
  const name = $derived(adding?.name?.trim() ?? "");

  function add(): void {
    claims[name] = { order: [], effects: [] };
    adding = null;
  }
</script>

{#each Object.entries(claims) as [vendor, claim] (vendor)}
  {#if claim}
    <section class="card padded stack" aria-label="Claim of {vendor}">
      <div class="row">
        <h3 class="grow">Claim of {vendor}</h3>
        <Button kind="quiet" onclick={() => delete claims[vendor]}>Remove the claim</Button>
      </div>
      <Claim {graph} bind:claim={() => claim, (edited) => (claims[vendor] = edited)} />
    </section>
  {/if}
{/each}
<div class="card padded row">
  <p class="grow muted">What a vendor says drives its model can be graded like any method.</p>
  <Button icon={Plus} onclick={() => (adding = { name: null })}>Add a claim…</Button>
</div>

{#if adding}
  <Dialog
    title="Add a claim"
    action="Add"
    ready={name !== "" && !(name in claims)}
    onsubmit={add}
    onclose={() => (adding = null)}
  >
    <TextField
      label="Vendor"
      problem={name in claims ? "That vendor has a claim already." : null}
      bind:value={adding.name}
    />
  </Dialog>
{/if}
