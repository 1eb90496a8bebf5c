<!-- Puts an edited person to the model. Nothing that is stored changes. -->
<script lang="ts">
  import { query, type RecourseCase, type Trait } from "../../api";
  import { Badge, Button, Loaded, Section, Select } from "../../components";
  import { amount } from "../../format";
  import { withEntry } from "../../lists";
  import Scale from "./Scale.svelte";

  interface Props {
    project: string;
    view: RecourseCase;
    /** The columns that differ from the person's own. */
    values: Record<string, string>;
  }

  let { project, view, values = $bindable() }: Props = $props();
  const edited = $derived(Object.keys(values).length > 0);
  const tried = query("RecourseWhatIf", () => (edited ? { project, case: view.case, values } : null), { delay: 60 });

  const chosen = ({ column, value }: Trait): string => values[column] ?? value.text;

  function choose({ column, value }: Trait, text: string): void {
    values = withEntry(values, column, text === value.text ? null : text);
  }
</script>

<Section title="What if" lead="Move a feature or type its value, and the model is asked again.">
  {#snippet actions()}
    <Button kind="quiet" disabled={!edited} onclick={() => (values = {})}>Put all back</Button>
  {/snippet}
  <div class="card split cropped">
    <div class="padded fields">
      {#each view.traits.filter(({ options }) => options.length) as trait (trait.column)}
        {const was = $derived(trait.column in values ? `Was ${trait.value.words}` : "Unchanged")}
        {#if trait.is_scale}
          <Scale {trait} hint={was} bind:value={() => chosen(trait), (text) => choose(trait, text)} />
        {:else}
          <Select
            label={trait.name}
            hint={was}
            options={trait.options.map(({ text, words }) => [text, words])}
            bind:value={() => chosen(trait), (text) => choose(trait, text)}
          />
        {/if}
      {/each}
    </div>
    <div class="padded stack subtle line-left" role="status">
      {#if edited}
        <Loaded answer={tried} waiting="Asking the model…" lines={3}>
          {#snippet children({ chance, accepted, costs })}
            <div class="stack">
              <div class="row">
                {#if chance !== null}<strong class="grow figures">{amount(chance, "share")}</strong>{/if}
                <Badge verdict={accepted ? "passed" : "failed"}>{accepted ? "Accepted" : "Refused"}</Badge>
              </div>
              <dl class="stack gap-2">
                {#each costs as [model, cost] (model)}<div class="row">
                    <dt class="grow muted">Cost under {model}</dt>
                    <dd class="figures">{amount(cost, "score")}</dd>
                  </div>{/each}
              </dl>
            </div>
          {/snippet}
        </Loaded>
      {:else if view.chance === null}
        <p class="muted">Change something to see what the model decides.</p>
      {:else}
        <strong class="figures">{amount(view.chance, "share")}</strong>
        <p class="muted">The chance of the wanted decision, with nothing changed.</p>
      {/if}
    </div>
  </div>
</Section>

<style>
  .split {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 250px;
    min-height: 172px;
  }

  .fields {
    --field: 260px;
    column-gap: 28px;
  }

  strong {
    font-size: 24px;
  }
</style>
