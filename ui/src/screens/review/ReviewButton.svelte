<!-- The way into a case's reviews, with how many stand. -->
<script lang="ts">
  import { query as ask, type CaseQuery } from "../../api";
  import { Button, shortcuts } from "../../components";
  import { Flag } from "../../components/icons";
  import type { Project } from "../../shell/project.svelte";
  import ReviewDialog from "./ReviewDialog.svelte";

  let { project, query, id, title }: { project: Project; query: CaseQuery; id: string; title: string } = $props();
  let open = $state(false);
  const subject = $derived({ project: project.path, check: query.check, case: id, lens: query.lens });
  const answer = ask("CaseReviews", () => subject, { revision: () => project.revision });
  const listedBy = $derived([
    query.sort?.by ?? "",
    ...query.filters.flatMap((one) => ("metric" in one ? one.metric : [])),
  ]);
  const standing = $derived(answer.value?.reviews.filter((one) => !one.withdrawn && one.kind !== "withdrawal").length);
</script>

<svelte:window onkeydown={shortcuts({ r: () => (open = true) })} />

<Button icon={Flag} hint="Flag, comment, pin or override (R)" onclick={() => (open = true)}>
  Review{standing ? ` (${standing})` : ""}
</Button>
{#if open}<ReviewDialog {subject} {answer} {title} {listedBy} onclose={() => (open = false)} />{/if}
