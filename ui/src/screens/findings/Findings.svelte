<script lang="ts">
  import type { CheckState } from "../../api";
  import { Button, Notice, Screen } from "../../components";
  import { Download } from "../../components/icons";
  import { count, counted } from "../../format";
  import type { Place } from "../../routes";
  import { findingsTabs, forCheck } from "../../shell/places";
  import type { Project } from "../../shell/project.svelte";
  import CheckPicker from "./CheckPicker.svelte";
  import Compare from "./Compare.svelte";
  import ExportDialog from "./ExportDialog.svelte";
  import Judged from "./Judged.svelte";
  import Overview from "./Overview.svelte";
  import Runs from "./Runs.svelte";

  interface Props {
    project: Project;
    place: Place & { screen: "findings" | "verdicts" | "compare" | "runs" | "reviews" };
    check: CheckState;
  }

  let { project, place, check }: Props = $props();
  let exporting = $state(false);
  const tabs = $derived(findingsTabs(check.check));
</script>

{#key place.screen + check.check}
  <Screen title="Findings">
    {#snippet beside()}
      <nav class="row gap-2" aria-label="Findings">
        {#each tabs as [name, to] (name)}
          <a class="tab" href={project.link(to)} aria-current={to.screen === place.screen ? "page" : null}>{name}</a>
        {/each}
      </nav>
    {/snippet}
    {#snippet tools()}
      <CheckPicker {project} check={check.check} onpick={(check) => project.go(forCheck(place, check))} />
      <Button icon={Download} onclick={() => (exporting = true)}>Export…</Button>
    {/snippet}

    {#if project.view.plan_changed && !project.view.is_earlier_run}
      <Notice verdict="warning">
        The plan has changed since these findings were made.
        {#snippet actions()}<Button href={project.link({ screen: "plan" })}>Review the plan</Button>{/snippet}
      </Notice>
    {:else if !check.finished}
      <Notice>These findings are provisional: {count(check.done)} of {counted(check.total, "case")} are done.</Notice>
    {/if}

    {#if place.screen === "compare"}
      <Compare {project} place={{ ...place, check: check.check }} />
    {:else if place.screen === "runs"}
      <Runs {project} place={{ ...place, check: check.check }} />
    {:else if place.screen !== "findings"}
      <Judged {project} kind={place.screen} check={check.check} />
    {:else}
      <Overview {project} check={check.check} />
    {/if}
  </Screen>
{/key}

{#if exporting}<ExportDialog {project} onclose={() => (exporting = false)} />{/if}
