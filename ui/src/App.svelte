<script lang="ts">
  import { onMount } from "svelte";

  import { host } from "./api";
  import { chooser } from "./api/chooser.svelte";
  import { codeQuestion } from "./api/consent.svelte";
  import { historyStep, Tooltip } from "./components";
  import { checkOf } from "./routes";
  import Start from "./screens/start/Start.svelte";
  import { kiosk } from "./screens/studies/kiosk-mode.svelte";
  import Kiosk from "./screens/studies/Kiosk.svelte";
  import Welcome from "./screens/welcome/Welcome.svelte";
  import CodeQuestion from "./shell/CodeQuestion.svelte";
  import { commands, palette, showProject } from "./shell/commands.svelte";
  import FileChooser from "./shell/FileChooser.svelte";
  import Palette from "./shell/Palette.svelte";
  import { openedProject } from "./shell/project.svelte";
  import ProjectLoader from "./shell/ProjectLoader.svelte";
  import { router } from "./shell/router.svelte";
  import { theme } from "./shell/theme.svelte";
  import Toast from "./shell/Toast.svelte";

  const route = $derived(router.route);

  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.shown;
  });

  onMount(async () => {
    host.onMenu((command) => void (kiosk.setup ?? commands[command]()));
    const project = await host.launchProject();
    if (project && route.screen === "welcome") showProject(project);
  });

  /** A kiosk's participant has none of these ways into the workbench. */
  function navigate(event: KeyboardEvent | MouseEvent): void {
    if (kiosk.setup || (!palette.open && document.querySelector("dialog[open]"))) return;
    const step = historyStep(event);
    const summons = event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey) && event.key === "k";
    if (summons) palette.open = !palette.open;
    else if (step) history.go(step);
    else return;
    event.preventDefault();
  }
</script>

<svelte:window onkeydown={navigate} onmouseup={navigate} />

{#if kiosk.setup}
  <Kiosk setup={kiosk.setup} />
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
{#if codeQuestion.asking}
  {#key codeQuestion.asking}<CodeQuestion consent={codeQuestion.asking} />{/key}
{/if}
{#if palette.open}
  <Palette
    project={"project" in route ? openedProject(route.project) : undefined}
    check={checkOf(route) ?? ""}
    onclose={() => (palette.open = false)}
  />
{/if}
<Toast />
<Tooltip />
