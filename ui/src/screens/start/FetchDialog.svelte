<!-- Offers the public data sets and the simulated shop. Nothing is fetched until its terms are accepted. -->
<script lang="ts">
  import { query } from "../../api";
  import type { Subject } from "../../checks/check";
  import { Dialog, Loaded, Option, Options } from "../../components";

  let { subject, onfetch, onclose }: { subject: Subject; onfetch: (name: string) => void; onclose: () => void } =
    $props();

  const sets = query("DataSets", () => ({}));
  let picked = $state<string | null>(null);
  let accepted = $state(false);
  const offered = $derived(sets.value?.filter((set) => subject.suits?.(set)) ?? []);
  const set = $derived(offered.find(({ name }) => name === picked) ?? offered[0]);

  function start(): void {
    if (set) onfetch(set.name);
    onclose();
  }
</script>

<Dialog
  title="Get a data set"
  wide
  action={set?.simulated ? "Make it" : "Fetch"}
  ready={accepted || !!set?.simulated}
  onsubmit={start}
  {onclose}
>
  <Loaded answer={sets} waiting="Listing the data sets…">
    <Options
      label="Data set"
      choices={offered.map((set) => ({ ...set, label: `${set.title} (${set.megabytes} MB)` }))}
      bind:value={() => set?.name ?? "", (name) => ([picked, accepted] = [name, false])}
    />
    {#if set}
      <div class="card padded stack gap-6 subtle">
        <h3>{set.simulated ? "Simulated data" : "The publisher’s terms"}</h3>
        <p>{set.terms}</p>
        <p class="muted small">
          {set.credit}{#if !set.simulated}<br />In full: {set.terms_url}<br />Fetched from: {set.url}{/if}
        </p>
      </div>
      {#if !set.simulated}<Option label="I accept these terms" bind:checked={accepted} />{/if}
    {/if}
  </Loaded>
</Dialog>
