<!-- What every check's view of a case has: the way back to the list, the lenses, and previous and next. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import { query as ask } from "../../api/query.svelte";
  import type { CaseQuery, LensChoice } from "../../api/types";
  import Button from "../../components/Button.svelte";
  import { ChevronLeft, ChevronRight } from "../../components/icons";
  import Screen from "../../components/Screen.svelte";
  import { count } from "../../format";
  import { PAGE_SIZE } from "../../routes";
  import { isShortcut } from "../../shell/keys";
  import type { Project } from "../../shell/project.svelte";
  import ReviewButton from "../review/ReviewButton.svelte";
  import LensPickers from "./LensPickers.svelte";

  interface Props {
    project: Project;
    query: CaseQuery;
    id: string;
    title: string;
    lenses: LensChoice[];
    children: Snippet;
  }

  let { project, query, id, title, lenses, children }: Props = $props();

  const place = ask("CasePlace", () => ({ project: project.path, query, case: id }), {
    revision: () => project.revision,
  });
  const position = $derived(place.value?.position ?? null);
  const list = $derived(project.link({ screen: "cases", query, page: Math.floor((position ?? 0) / PAGE_SIZE) }));

  /** Back then leads to the list, however many cases were stepped through. */
  function step(way: "previous" | "next"): void {
    const to = place.value?.[way];
    if (to != null) project.replace({ screen: "case", query, case: to });
  }

  function onkeydown(event: KeyboardEvent): void {
    if (!isShortcut(event)) return;
    if (event.key === "[" || event.key === "k") step("previous");
    if (event.key === "]" || event.key === "j") step("next");
  }
</script>

<svelte:window {onkeydown} />

<Screen {title} layout="full" parent={{ title: "Cases", href: list }}>
  {#snippet tools()}
    <LensPickers
      {lenses}
      lens={query.lens}
      onchange={(lens) => project.replace({ screen: "case", query: { ...query, lens }, case: id })}
    />
    <ReviewButton {project} {query} {id} {title} />
    <div class="row steps">
      <Button
        kind="quiet"
        icon={ChevronLeft}
        label="Previous case"
        hint="Previous case (K)"
        disabled={place.value?.previous == null}
        onclick={() => step("previous")}
      />
      <span class="muted small figures">
        {#if place.value}
          {position === null ? "Outside the filter" : `${count(position + 1)} of ${count(place.value.matching)}`}
        {/if}
      </span>
      <Button
        kind="quiet"
        icon={ChevronRight}
        label="Next case"
        hint="Next case (J)"
        disabled={place.value?.next == null}
        onclick={() => step("next")}
      />
    </div>
  {/snippet}
  {@render children()}
</Screen>

<style>
  .steps {
    gap: 2px;
  }

  span {
    min-width: 68px;
    text-align: center;
  }
</style>
