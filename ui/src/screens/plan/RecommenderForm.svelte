<!-- The plan's [recommender] table, apart from how its files are read, which the Data screen has. -->
<script lang="ts">
  import type { Choice, RecommenderPlan } from "../../api";
  import { Disclosure, Option, PathField, TextField } from "../../components";
  import MinRating from "../data/MinRating.svelte";
  import ModelFields from "../data/ModelFields.svelte";

  let { recommender = $bindable(), models }: { recommender: RecommenderPlan; models: Choice[] } = $props();
</script>

<div class="card padded stack">
  <PathField
    label="Ratings file"
    bind:value={() => recommender.interactions || null, (path) => (recommender.interactions = path ?? "")}
  />
  <PathField label="Items file" bind:value={recommender.items} />
  <MinRating bind:value={recommender.min_rating} />
  <Disclosure title="Wording, and simulated users">
    <div class="fields">
      <TextField
        lazy
        label="Verb"
        hint="As in “you watched”."
        placeholder="From the items"
        bind:value={recommender.verb}
      />
      <TextField
        lazy
        label="Noun"
        hint="As in “comedy films”."
        placeholder="From the items"
        bind:value={recommender.noun}
      />
    </div>
    <Option
      label="The users are simulated"
      description="They are then marked so wherever they show."
      bind:checked={recommender.simulated}
    />
  </Disclosure>
</div>
<div class="card padded stack"><ModelFields bind:recommender {models} /></div>
