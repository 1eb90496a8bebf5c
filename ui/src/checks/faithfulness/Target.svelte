<!-- The recommended item, when it was shown, and whether the user had met it before. -->
<script lang="ts">
  import type { FaithfulnessCase, ItemView } from "../../api";
  import { moment } from "../../format";

  let { view, target }: { view: FaithfulnessCase; target: ItemView } = $props();
</script>

<p class="muted small">
  Recommended{#if view.time !== null}&nbsp;{moment(new Date(view.time).toISOString())}, on the history as it stood then{/if}
</p>
<h2 class="headline">{target.title}</h2>
<p class="muted">{target.details}</p>
{#if view.seen}
  <p class="small">
    Already seen, and {view.seen_rating === null ? "not rated" : `rated ${view.seen_rating}`}. The history holds only
    higher ratings, so the model does not know.
  </p>
{/if}
