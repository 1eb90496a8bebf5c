<!-- Several narrators' sentences for one case, each with every judge's grade and the items they differ on. -->
<script lang="ts">
  import type { FaithfulnessCase, GradeView, NarrativeView } from "../../api";
  import { Section, Table } from "../../components";
  import { amount, difference } from "../../format";
  import Calls from "../../screens/narrators/Calls.svelte";

  interface Props {
    project: string;
    view: FaithfulnessCase;
    narratives: NarrativeView[];
    title: string;
    lead: string;
  }

  let { project, view, narratives, title, lead }: Props = $props();
  const titles = $derived(new Map(view.history.map(({ item }) => [item.id, item.title])));
  const causal = $derived(narratives.some(({ method }) => method !== null));

  /** The items that one judge finds the sentence to fit, and another that graded them does not. */
  const only = (one: GradeView, other: GradeView): string =>
    other.misses
      .filter((id) => one.fits.includes(id))
      .map((id) => titles.get(id))
      .join(", ");

  /** Against the first narrator, by the same judge. */
  function overFirst(grade: GradeView): string {
    const first = narratives[0]?.grades.find(({ judge }) => judge === grade.judge);
    if (!first || first === grade || first.informativeness === null || grade.informativeness === null) return "";
    return difference(grade.informativeness - first.informativeness, "score");
  }
</script>

<div class="part">
  <Section {title} {lead}>
    <div class="card scroll">
      <Table label={title} class="top" words={["Writer", "Judge", "Grade"]} numbers={causal ? ["Informativeness"] : []}>
        {#each narratives as { narrator, text, reason, calls, grades } (narrator)}
          {#each grades.length ? grades : [null] as grade, at (at)}
            <tr>
              {#if at === 0}
                <th scope="row" style:width="32%" rowspan={grades.length || 1}>
                  <p class="muted small">{narrator}</p>
                  <p class={text === null ? "muted" : "accent medium"}>
                    {text === null ? `Nothing: ${reason}.` : `“${text}”`}
                  </p>
                  <Calls {project} keys={calls} title="Writer" />
                </th>
              {/if}
              <td class="nowrap">{grade?.judge ?? "–"}</td>
              <td>
                {#if grade}
                  <p>{grade.account}</p>
                  {#each at && grades[0] ? [[grade, grades[0]] as const, [grades[0], grade] as const] : [] as [one, other] (one.judge)}
                    {#if only(one, other)}<p class="muted small">
                        Only {one.judge} says it fits {only(one, other)}.
                      </p>{/if}
                  {/each}
                  <Calls {project} keys={grade.calls} title="Judge" />
                {/if}
              </td>
              {#if causal}
                <td class="number nowrap">
                  <strong>{amount(grade?.informativeness ?? null, "score")}</strong>
                  {#if grade && overFirst(grade)}
                    <p class="muted small">{overFirst(grade)} against {narratives[0]?.narrator}</p>
                  {/if}
                </td>
              {/if}
            </tr>
          {/each}
        {/each}
      </Table>
    </div>
  </Section>
</div>

<style>
  p + :global(button) {
    margin-top: 6px;
  }
</style>
