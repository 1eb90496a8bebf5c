<!-- Who has taken part, by pseudonym. -->
<script lang="ts">
  import type { RaterView, StudyChange, StudyView } from "../../api";
  import { Badge, Button, Dialog, Pager, Section, Table, TextField } from "../../components";
  import { amount, capitalised, count } from "../../format";
  import { PAGE_SIZE } from "../../routes";

  interface Props {
    view: StudyView;
    offset: number;
    onchange: (change: StudyChange) => void;
  }

  const FOLLOWS =
    "A table that the plan takes from this study is made again without them. Judges and calibrations made from their answers stop counting.";

  const KAPPA = "Cohen’s kappa with the majority of the other raters: 1 is perfect, and 0 is chance.";
  const NUMBERS = ["Answers", "Checks passed", "Minutes", ["Agreement", KAPPA] as const];

  let { view, offset = $bindable(), onchange }: Props = $props();
  let dialog = $state.raw<{ kind: "exclude" | "delete_rater"; rater: string } | null>(null);
  let reason = $state<string | null>(null);
  const onclose = (): void => void (dialog = reason = null);

  const checks = ({ checks_passed: passed, checks_failed: failed }: RaterView): string =>
    passed + failed ? `${passed} of ${passed + failed}` : "–";

  function onsubmit(): void {
    if (dialog?.kind === "exclude")
      onchange({ ...dialog, kind: "exclude", reason: reason ?? "excluded by the organiser" });
    else if (dialog) onchange({ ...dialog, kind: "delete_rater" });
    onclose();
  }
</script>

<Section
  title={view.state.simulated ? "Simulated raters" : "Raters"}
  lead="Everyone who finishes is to be paid, whether or not their answers count. An excluded or abandoned slot is given out again."
>
  {#snippet actions()}
    {#if view.all_raters > PAGE_SIZE || offset}
      <span class="muted figures">
        {count(offset + 1)}–{count(offset + view.raters.length)} of {count(view.all_raters)}
      </span>
      <Pager
        back={["Later raters", offset > 0]}
        on={["Earlier raters", offset + PAGE_SIZE < view.all_raters]}
        onstep={(by) => (offset += by * PAGE_SIZE)}
      />
    {/if}
  {/snippet}
  {#if view.raters.length}
    <div class="card scroll">
      <Table label="Raters" words={["Pseudonym", "State"]} numbers={NUMBERS} actions="Actions">
        {#each view.raters as row (row.rater)}
          {const rater = $derived(row.rater)}
          <tr>
            <th scope="row"><code>{rater}</code></th>
            <td>
              <div class="row">
                {capitalised(row.status)}
                {#if row.excluded !== null}<Badge verdict="warning">Not counted: {row.excluded}</Badge>{/if}
              </div>
            </td>
            <td class="number">{row.answers} of {row.steps}</td>
            <td class="number">{checks(row)}</td>
            <td class="number">{amount(row.seconds === null ? null : row.seconds / 60, "count")}</td>
            <td class="number">{amount(row.kappa, "score")}</td>
            <td class="number nowrap actions">
              {#if row.excluded === null}
                <Button kind="quiet" label="Exclude {rater}" onclick={() => (dialog = { kind: "exclude", rater })}>
                  Exclude
                </Button>
              {:else}
                <Button
                  kind="quiet"
                  label="Count {rater}"
                  onclick={() => onchange({ kind: "exclude", rater, reason: null })}
                >
                  Count
                </Button>
              {/if}
              <Button kind="quiet" label="Delete {rater}" onclick={() => (dialog = { kind: "delete_rater", rater })}>
                Delete
              </Button>
            </td>
          </tr>
        {/each}
      </Table>
    </div>
  {:else}
    <p class="card padded muted">
      Nobody has joined yet. Raters appear here as they do, and findings once one finishes.
    </p>
  {/if}
</Section>

{#if dialog?.kind === "exclude"}
  <Dialog title="Exclude {dialog.rater}" action="Exclude" {onsubmit} {onclose}>
    <p class="muted">Their answers are kept but not analysed. They keep their code, and are still to be paid.</p>
    <p class="muted">{FOLLOWS}</p>
    <TextField label="Reason" bind:value={reason} />
  </Dialog>
{:else if dialog}
  <Dialog title="Delete {dialog.rater}?" action="Delete for good" {onsubmit} {onclose}>
    <p>Their answers and ids are erased from the project, so pay them first.</p>
    <p class="muted">{FOLLOWS} Exported files and trained judges are yours to delete.</p>
  </Dialog>
{/if}

<style>
  .actions {
    padding-block: 2px;
  }
</style>
