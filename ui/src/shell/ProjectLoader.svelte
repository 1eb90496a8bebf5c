<script lang="ts">
  import { untrack } from "svelte";

  import { query } from "../api";
  import { Button, Loaded } from "../components";
  import type { Place } from "../routes";
  import { adopt, type Project } from "./project.svelte";
  import Workbench from "./Workbench.svelte";

  let { path, place }: { path: string; place: Place } = $props();
  const opening = query("OpenProject", () => ({ project: path }));
  let project = $state.raw<Project | null>(null);

  $effect(() => {
    const view = opening.value;
    if (view) project = untrack(() => adopt(view));
  });
</script>

{#if project}
  <Workbench {project} {place} />
{:else}
  <main class="stack centered">
    <h1 class={opening.error ? "headline" : "unseen"}>{opening.error ? "This project can’t be opened" : "Whyso"}</h1>
    <Loaded answer={opening} waiting="Opening the project…"><span></span></Loaded>
    {#if opening.error}<div><Button href="#/">Back to the welcome screen</Button></div>{/if}
  </main>
{/if}

<style>
  main {
    max-width: 560px;
    padding: 24vh 24px 0;
  }
</style>
