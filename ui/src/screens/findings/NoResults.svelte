<script lang="ts">
  import { Button, Empty, Screen } from "../../components";
  import { ChartNoAxesColumn, Play } from "../../components/icons";
  import type { Project } from "../../shell/project.svelte";

  let { project, title }: { project: Project; title: string } = $props();
</script>

<Screen {title}>
  {#if project.audit.running}
    <Empty
      icon={ChartNoAxesColumn}
      title="The audit is under way"
      text="Results appear here as soon as the first cases are done. You can look around in the meantime."
    />
  {:else}
    <Empty
      icon={ChartNoAxesColumn}
      title="No {title.toLowerCase()} yet"
      text="Run the plan to see what causes each recommendation, and whether its explanation says so."
    >
      <Button href={project.link({ screen: "plan" })}>Review the plan</Button>
      {#if !project.edited}<Button kind="primary" icon={Play} onclick={() => project.run()}>Run the audit</Button>{/if}
    </Empty>
  {/if}
</Screen>
