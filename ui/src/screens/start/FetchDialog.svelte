<!-- Offers the public data sets and the simulated shop. Nothing is fetched until its terms are accepted. -->
<script lang="ts">
  import { query } from "../../api/query.svelte";
  import type { DataSet } from "../../api/types";
  import type { Subject } from "../../checks";
  import Dialog from "../../components/Dialog.svelte";
  import Loaded from "../../components/Loaded.svelte";
  import Option from "../../components/Option.svelte";
  import Options from "../../components/Options.svelte";

  interface Props {
    subject: Subject;
    onfetch: (name: string) => void;
    onclose: () => void;
  }

  let { subject, onfetch, onclose }: Props = $props();
  const subjectOf = (set: DataSet): Subject =>
    set.is_table ? "recourse" : set.is_dialogues ? "dialogue" : "recommender";
  const sets = query("DataSets", () => ({}));
  let picked = $state<string | null>(null);
  let accepted = $state(false);
  const offered = $derived(sets.value?.filter((set) => subjectOf(set) === subject) ?? []);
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
    <Options label="Data set">
      {#each offered as { name, title, description, megabytes } (name)}
        <Option
          group="set"
          label="{title} ({megabytes} MB)"
          {description}
          checked={name === set?.name}
          onchange={() => ([picked, accepted] = [name, false])}
        />
      {/each}
    </Options>
    {#if set?.simulated}
      <div class="card padded stack">
        <h3>Simulated data</h3>
        <p>{set.terms}</p>
        <p class="muted small">{set.credit}</p>
      </div>
    {:else if set}
      <div class="card padded stack">
        <h3>The publisher’s terms</h3>
        <p>{set.terms}</p>
        <p class="muted small">{set.credit}<br />In full: {set.terms_url}<br />Fetched from: {set.url}</p>
      </div>
      <Option label="I accept these terms" checked={accepted} onchange={(on) => (accepted = on)} />
    {/if}
  </Loaded>
</Dialog>

<style>
  .card {
    gap: 6px;
    background: var(--subtle);
    overflow-wrap: anywhere;
  }
</style>
