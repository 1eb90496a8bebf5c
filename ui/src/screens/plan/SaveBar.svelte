<script lang="ts">
  import { Button } from "../../components";
  import { Play } from "../../components/icons";
  import type { Project } from "../../shell/project.svelte";
  import Unsaved from "../../shell/Unsaved.svelte";

  let { project }: { project: Project } = $props();

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    // A path is taken when its field is left.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    void project.save();
  }
</script>

<svelte:window {onkeydown} />

{#if project.edited}
  <section class="stack bar subtle line-above" aria-label="Unsaved changes">
    <Unsaved {project} />
    <div class="row">
      <p class="grow">The plan has unsaved changes. The findings stay as they are until you run it.</p>
      <Button kind="quiet" onclick={() => project.discard()}>Discard</Button>
      <Button onclick={() => project.save()}>Save</Button>
      <Button kind="primary" icon={Play} disabled={project.audit.running} onclick={() => project.run()}>
        Save and run
      </Button>
    </div>
  </section>
{/if}
