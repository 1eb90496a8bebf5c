<!-- A logged recommendation that no model can be asked about: the sentence, beside the history that it speaks of. -->
<script lang="ts">
  import type { FaithfulnessCase, ItemView, NarrativeView } from "../../api";
  import { Badge, Notice, Section, Table } from "../../components";
  import { capitalised, count } from "../../format";
  import Sentences from "./Sentences.svelte";
  import Target from "./Target.svelte";

  interface Props {
    project: string;
    view: FaithfulnessCase;
    target: ItemView | null;
    narratives: NarrativeView[];
  }

  let { project, view, target, narratives }: Props = $props();
  const fitting = (id: string): string[] =>
    narratives.filter(({ grades }) => grades[0]?.fits.includes(id)).map(({ narrator }) => narrator);
</script>

<div class="part stack">
  {#if target}<div><Target {view} {target} /></div>{/if}
  <Notice>{capitalised(view.reason ?? "")}, so the causes of this recommendation are not known.</Notice>
</div>
<Sentences {project} {view} {narratives} title="What was shown" lead="Each sentence against this history." />
<div class="part">
  <Section title="History" lead="{count(view.history.length)} {view.noun}, latest first.">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (The keyboard must be able to scroll it.) -->
    <div class="card scroll" tabindex="0" role="group" aria-label="The history’s items">
      <Table label="History" words={["Title", "Details", "Described by"]}>
        {#each view.history.toReversed() as { item } (item.id)}
          <tr>
            <th scope="row">{item.title}</th>
            <td class="muted">{item.details}</td>
            <td>
              <div class="row">
                {#each fitting(item.id) as narrator (narrator)}<Badge>{narrator}</Badge>{/each}
              </div>
            </td>
          </tr>
        {/each}
      </Table>
    </div>
  </Section>
</div>
