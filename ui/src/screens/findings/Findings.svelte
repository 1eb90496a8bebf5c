<script lang="ts">
  import type { CheckState } from "../../api";
  import { Button, Notice, Screen } from "../../components";
  import { Download } from "../../components/icons";
  import { count, counted } from "../../format";
  import { OPENING, type Place } from "../../routes";
  import { findingsTabs, forCheck } from "../../shell/places";
  import type { Project } from "../../shell/project.svelte";
  import Opening from "../opening/Opening.svelte";
  import CheckPicker from "./CheckPicker.svelte";
  import Compare from "./Compare.svelte";
  import Details from "./Details.svelte";
  import ExportDialog from "./ExportDialog.svelte";
  import Judged from "./Judged.svelte";
  import Runs from "./Runs.svelte";

  interface Props {
    project: Project;
    place: Place & { screen: "findings" | "verdicts" | "compare" | "runs" | "reviews" };
    check: CheckState;
  }

  let { project, place, check }: Props = $props();
  let exporting = $state(false);
  const tabs = $derived([["Summary", OPENING] as const, ...findingsTabs(check.check)]);
  const isOpening = $derived(place.screen === "findings" && !place.check);
</script>

{#key isOpening || place.screen + check.check}
  <Screen title="Findings">
    {#snippet beside()}
      <nav class="row gap-2" aria-label="Findings">
        {#each tabs as [name, to] (name)}
          {const here = $derived(to.screen === place.screen && (to === OPENING) === isOpening)}
          <a class="tab" href={project.link(to)} aria-current={here ? "page" : null}>{name}</a>
        {/each}
      </nav>
    {/snippet}
    {#snippet tools()}
      {#if !isOpening}
        <CheckPicker {project} check={check.check} onpick={(check) => project.go(forCheck(place, check))} />
      {/if}
      <Button icon={Download} onclick={() => (exporting = true)}>Export…</Button>
    {/snippet}

    {#if project.view.plan_changed && !project.view.is_earlier_run}
      <Notice verdict="warning">
        The plan has changed since these findings were made.
        {#snippet actions()}<Button href={project.link({ screen: "plan" })}>Review the plan</Button>{/snippet}
      </Notice>
    {:else if !check.finished && !isOpening}
      <Notice>These findings are provisional: {count(check.done)} of {counted(check.total, "case")} are done.</Notice>
    {/if}

    {#if isOpening}
      <Opening {project} />
    {:else if place.screen === "compare"}
      <Compare {project} place={{ ...place, check: check.check }} />
    {:else if place.screen === "runs"}
      <Runs {project} place={{ ...place, check: check.check }} />
    {:else if place.screen !== "findings"}
      <Judged {project} kind={place.screen} check={check.check} />
    {:else}
      <Details {project} check={check.check} />
    {/if}
  </Screen>
{/key}

{#if exporting}<ExportDialog {project} onclose={() => (exporting = false)} />{/if}
