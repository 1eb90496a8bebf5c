<script lang="ts">
  import type { Page, PageName } from "../../api";
  import PageView from "../../screens/findings/PageView.svelte";
  import type { Project } from "../../shell/project.svelte";
  import Faults from "./Faults.svelte";

  let { project, page, name }: { project: Project; page: Page; name: PageName } = $props();
</script>

<PageView {project} {page} {name} List={Faults} />
