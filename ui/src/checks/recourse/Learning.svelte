<!-- Where the comparisons come from that learned costs are fitted to. -->
<script lang="ts">
  import type { RecoursePlan, Wish } from "../../api";
  import { Button, NumberField, Option, RemoveButton, Select, TextField } from "../../components";
  import { Plus } from "../../components/icons";
  import FileCard from "../../screens/data/FileCard.svelte";

  interface Props {
    settings: RecoursePlan;
    /** The plan's language models, the columns that may change, and all columns. */
    judges: string[];
    features: string[];
    columns: string[];
  }

  let { settings = $bindable(), judges, features, columns }: Props = $props();

  const condition = ({ than, when }: Wish): string => (than === null ? `when ${when}` : `than ${than}`);
  const conditions = $derived([...features.map((name) => `than ${name}`), ...columns.map((name) => `when ${name}`)]);

  function setCondition(wish: Wish, text: string): void {
    const name = text.slice("than ".length);
    const order = text.startsWith("than ");
    Object.assign(wish, { than: order ? name : null, when: order ? null : name, is: order ? null : "high" });
  }

  function addWish(): void {
    const [harder = ""] = features;
    settings.wishes.push({ harder, than: null, when: harder, is: "high" });
  }
</script>

<Select
  label="Who says which change is harder"
  hint={judges.length ? undefined : "To have a language model judge, add one on the Writers screen."}
  options={[[null, "A file of comparisons"], ...judges.map((name) => [name, `The language model ${name}`] as const)]}
  bind:value={() => settings.judge, (judge) => Object.assign(settings, { judge, comparisons: null })}
/>
{#if settings.judge === null}
  <FileCard
    bare
    kind="comparisons"
    label="Comparisons file"
    hint="With the columns row_a, changes_a, row_b, changes_b and harder. Plain distance needs none."
    bind:path={settings.comparisons}
    bind:options={settings.read_comparisons}
  />
{:else}
  <div class="fields">
    <NumberField label="Pairs" hint="Each is asked in both orders." min={1} bind:value={settings.pairs} />
    <NumberField
      label="Test questions"
      hint="With known answers, asked four ways."
      min={0}
      bind:value={settings.test_questions}
    />
  </div>
  <div>
    <Option
      label="Reason before answering"
      description="The judge writes its reasons first, as in the paper. It takes longer."
      bind:checked={settings.reasoning}
    />
    <Option
      label="State the four principles"
      description="Effort depends on the feature, the start and the person, and not on what is protected."
      bind:checked={settings.principles}
    />
  </div>
  <TextField label="Your own instructions" hint="They are added to the prompt." bind:value={settings.instructions} />
  {#each settings.wishes as wish, at (at)}
    <div class="row level" role="group" aria-label="Wish {at + 1}">
      <Select label="Changing" options={features} bind:value={wish.harder} />
      <Select
        label="Is harder"
        options={conditions}
        bind:value={() => condition(wish), (text) => setCondition(wish, text)}
      />
      {#if wish.when !== null}<TextField label="Is" placeholder="high, low or a value" bind:value={wish.is} />{/if}
      <RemoveButton label="Remove this wish" onclick={() => settings.wishes.splice(at, 1)} />
    </div>
  {/each}
  <div class="row">
    <Button icon={Plus} disabled={!features.length} onclick={addWish}>Add a wish</Button>
    <p class="muted small">The judge is told each wish, and the findings say whether it reached the cost.</p>
  </div>
{/if}
