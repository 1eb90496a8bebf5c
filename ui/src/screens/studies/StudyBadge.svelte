<script lang="ts">
  import type { StudyState } from "../../api";
  import { Badge } from "../../components";

  let { study }: { study: StudyState } = $props();
</script>

{#if study.simulated}
  <Badge hint="No person took part in this study.">Simulated raters</Badge>
{:else if study.filled === study.slots}
  <Badge verdict="passed">Complete</Badge>
{:else}
  <Badge>{study.open ? "Open" : "Closed"}</Badge>
{/if}
