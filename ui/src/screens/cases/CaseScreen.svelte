<!-- What every check's view of a case has: the way back to the list, the lenses, and previous and next. -->
<script lang="ts" generics="View">
  import type { Snippet } from "svelte";

  import type { Answer, LensChoice } from "../../api";
  import type { CaseViewProps } from "../../checks/check";
  import { Loaded, Pager, Screen, shortcuts } from "../../components";
  import { count } from "../../format";
  import { PAGE_SIZE } from "../../routes";
  import { queryStored } from "../../shell/stored";
  import ReviewButton from "../review/ReviewButton.svelte";
  import LensPickers from "./LensPickers.svelte";

  interface Props extends CaseViewProps {
    title: string;
    lenses?: LensChoice[];
    /** The slice of the check's own that is on the screen, if that is not the list's. */
    group?: string;
    answer: Answer<View>;
    waiting?: string;
    children: Snippet<[View]>;
  }

  let {
    project,
    query,
    id,
    title,
    lenses = [],
    group,
    answer,
    waiting = "Reading the case…",
    children,
  }: Props = $props();

  const place = queryStored("CasePlace", () => ({ project, query, case: id }));
  const position = $derived(place.value?.position ?? null);
  const list = $derived(project.link({ screen: "cases", query, page: Math.floor((position ?? 0) / PAGE_SIZE) }));

  /** A review is of what the screen shows, which the address need not name. */
  const shown = $derived({
    ...query.lens,
    ...Object.fromEntries(lenses.flatMap(({ name, selected }) => (selected ? [[name, selected]] : []))),
    ...(group && { group }),
  });

  /** Back then leads to the list, however many cases were stepped through. */
  function step(by: number): void {
    const to = place.value?.[by < 0 ? "previous" : "next"];
    if (to != null) project.replace({ screen: "case", query, case: to });
  }

  const [back, on] = [(): void => step(-1), (): void => step(1)];
</script>

<svelte:window onkeydown={shortcuts({ "[": back, k: back, "]": on, j: on })} />

<Screen {title} layout="full" parent={{ title: "Cases", href: list }}>
  {#snippet tools()}
    <LensPickers
      {lenses}
      lens={query.lens}
      onchange={(lens) => project.replace({ screen: "case", query: { ...query, lens }, case: id })}
    />
    <ReviewButton {project} query={{ ...query, lens: shown }} {id} {title} />
    <Pager
      back={["Previous case", place.value?.previous != null, "K"]}
      on={["Next case", place.value?.next != null, "J"]}
      onstep={step}
    >
      <span class="muted small figures center">
        {#if place.value}
          {position === null ? "Outside the filter" : `${count(position + 1)} of ${count(place.value.matching)}`}
        {/if}
      </span>
    </Pager>
  {/snippet}
  <Loaded {answer} {waiting} lines={10} padded {children} />
</Screen>

<style>
  span {
    min-width: 68px;
  }
</style>
