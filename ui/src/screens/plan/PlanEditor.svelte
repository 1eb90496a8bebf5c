<!-- A screen that edits the plan: it waits for the engine's choices, and stands over the bar that saves. -->
<script lang="ts">
  import type { ComponentProps, Snippet } from "svelte";

  import { query, type PlanChoices } from "../../api";
  import { Loaded, Screen } from "../../components";
  import type { Project } from "../../shell/project.svelte";
  import SaveBar from "./SaveBar.svelte";

  type Props = Pick<ComponentProps<typeof Screen>, "title" | "beside" | "tools" | "aside">;

  let { project, children, ...screen }: Props & { project: Project; children: Snippet<[PlanChoices]> } = $props();

  const choices = query("PlanChoices", () => ({}));
</script>

<Screen {...screen} layout="form">
  {#snippet footer()}<SaveBar {project} />{/snippet}
  <Loaded answer={choices} waiting="Reading the plan…" {children} />
</Screen>
