<!-- The ratings and the catalogue, each with its preview. -->
<script lang="ts">
  import type { Preview, RecommenderPlan } from "../../api";
  import FileCard from "./FileCard.svelte";
  import MinRating from "./MinRating.svelte";

  let { recommender = $bindable(), onratings }: { recommender: RecommenderPlan; onratings?: (read: Preview) => void } =
    $props();
</script>

<FileCard
  label="Ratings file"
  hint="A row for each user and item, with a rating and a time if you have them. CSV, MovieLens .dat, Excel or Parquet."
  kind="interactions"
  onread={onratings}
  bind:path={() => recommender.interactions || null, (path) => (recommender.interactions = path ?? "")}
  bind:options={recommender.read.interactions}
>
  <MinRating bind:value={recommender.min_rating} />
</FileCard>
<FileCard
  label="Items file"
  hint="Titles, and attributes such as genres and years. Without it, items show as ids and no sentence can be written."
  kind="items"
  bind:path={recommender.items}
  bind:options={recommender.read.items}
/>
