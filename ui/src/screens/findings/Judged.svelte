<!-- A check's verdicts, or its reviews. -->
<script lang="ts">
  import { Button, Empty, Loaded } from "../../components";
  import { Flag, Scale } from "../../components/icons";
  import { allCases } from "../../routes";
  import type { Project } from "../../shell/project.svelte";
  import { queryStored } from "../../shell/stored";
  import PageView from "./PageView.svelte";

  let { project, kind, check }: { project: Project; kind: "verdicts" | "reviews"; check: string } = $props();
  const answer = queryStored("Page", () => ({ project, page: { kind, check } }));
</script>

<Loaded {answer} waiting="Reading the {kind}…" lines={8}>
  {#snippet children(page)}
    {#if page.sections.length}
      <PageView {project} {page} name={{ kind, check }} />
    {:else if kind === "verdicts"}
      <Empty
        icon={Scale}
        title="No thresholds or groups"
        text="Say in the plan what counts as good enough, and for whom. Each threshold then reads met, not met or inconclusive."
      >
        <Button href={project.link({ screen: "plan" })}>Add one to the plan</Button>
      </Empty>
    {:else}
      <Empty
        icon={Flag}
        title="No case has been reviewed"
        text="Open a case and choose Review to flag it, comment on it, pin it as an example or override a judge’s score."
      >
        <Button href={project.link({ screen: "cases", query: allCases(check), page: 0 })}>See the cases</Button>
      </Empty>
    {/if}
  {/snippet}
</Loaded>
