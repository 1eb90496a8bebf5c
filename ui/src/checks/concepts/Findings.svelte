<!-- The explainers' grades and the models' sensitivity answer different questions, so each has its own view. -->
<script lang="ts">
  import type { Page, PageName } from "../../api";
  import { Segments } from "../../components";
  import PageView from "../../screens/findings/PageView.svelte";
  import type { Project } from "../../shell/project.svelte";
  import { shown } from "./shown.svelte";

  let { project, page, name }: { project: Project; page: Page; name: PageName } = $props();
  const APART = "Model sensitivity";
  const divided = $derived(page.sections.some(({ title }) => title === APART));
  const keep = (title: string): boolean => !divided || (title === APART) === shown.sensitivity;
</script>

<PageView {project} {page} {name} {keep}>
  {#if divided}
    <div class="row">
      <Segments
        label="What to see"
        options={[
          [false, "Explainers"],
          [true, APART],
        ]}
        bind:value={shown.sensitivity}
      />
    </div>
  {/if}
</PageView>
