<script lang="ts">
  import { onMount } from "svelte";

  import { chooser } from "./api/chooser.svelte";
  import { host } from "./api/host";
  import Tooltip from "./components/Tooltip.svelte";
  import Start from "./screens/start/Start.svelte";
  import Kiosk from "./screens/studies/Kiosk.svelte";
  import { kiosk } from "./screens/studies/booth.svelte";
  import Welcome from "./screens/welcome/Welcome.svelte";
  import { commands, showProject } from "./shell/commands.svelte";
  import FileChooser from "./shell/FileChooser.svelte";
  import { hasUnsavedEdits } from "./shell/project.svelte";
  import ProjectLoader from "./shell/ProjectLoader.svelte";
  import { router } from "./shell/router.svelte";
  import { theme } from "./shell/theme.svelte";
  import Toast from "./shell/Toast.svelte";

  const route = $derived(router.route);

  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.shown;
  });

  onMount(async () => {
    host.onMenu((command) => void (kiosk.booth ?? commands[command]()));
    const project = await host.launchProject();
    if (project && route.screen === "welcome") showProject(project);
  });
</script>

<svelte:window onbeforeunload={(event) => hasUnsavedEdits() && event.preventDefault()} />

{#if kiosk.booth}
  <Kiosk booth={kiosk.booth} />
{:else if route.screen === "welcome"}
  <Welcome />
{:else if route.screen === "start"}
  <Start />
{:else}
  {#key route.project}<ProjectLoader path={route.project} place={route} />{/key}
{/if}

{#if chooser.request}
  {#key chooser.request}<FileChooser request={chooser.request} />{/key}
{/if}
<Toast />
<Tooltip />
