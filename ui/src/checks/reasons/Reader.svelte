<!-- Who says what an explanation names, where the rules can't tell. -->
<script lang="ts">
  import type { MakerPlan, Plan, PlanChoices } from "../../api";
  import { NumberField, Option, PathField } from "../../components";
  import ModelChoice from "./ModelChoice.svelte";

  let { maker = $bindable(), plan, choices }: { maker: MakerPlan; plan: Plan; choices: PlanChoices } = $props();

  const reader = $derived(maker.reader === "rules" ? null : maker.reader);
  const isEncoder = $derived(reader !== null && !Object.hasOwn(plan.llm, reader));
</script>

<ModelChoice
  label="Reader"
  hint="Rules read ids, codes, titles and the dictionary’s wordings. A reader gets the texts that they can’t."
  others={[
    [null, "Rules alone"],
    ["", "A sentence encoder"],
  ]}
  {plan}
  {choices}
  bind:value={() => (isEncoder ? "" : reader), (name) => (maker.reader = name)}
/>
{#if isEncoder}
  <PathField
    label="Sentence encoder"
    kind="folder"
    hint="Its folder, or its name on Hugging Face, from where it is then fetched."
    bind:value={() => reader, (name) => (maker.reader = name ?? "")}
  />
  <div class="fields roomy">
    <NumberField
      label="Least similarity"
      hint="The cosine from which a clause names a factor."
      min={0}
      fractional
      bind:value={maker.similarity}
    />
  </div>
{/if}
{#if reader !== null || maker.test_reader}
  <Option
    label="Test the reader"
    description="It reads the text even where a file says what is cited, and its agreement with that is measured."
    bind:checked={maker.test_reader}
  />
{/if}
