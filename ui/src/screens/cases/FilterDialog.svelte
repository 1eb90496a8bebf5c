<script lang="ts">
  import type { CaseFilter, Metric } from "../../api";
  import { Dialog, NumberField, Segments, Select } from "../../components";
  import { meaning } from "../../format";
  import { typedRange } from "./filters";

  const TESTS = { range: "In a range", yes: "Yes", no: "No", unscored: "Unscored" };
  type Test = keyof typeof TESTS;

  interface Props {
    metrics: Metric[];
    onadd: (filter: CaseFilter) => void;
    onclose: () => void;
  }

  let { metrics, onadd, onclose }: Props = $props();
  let picked = $state<string | null>(null);
  let min = $state<number | null>(null);
  let max = $state<number | null>(null);

  const metric = $derived(metrics.find(({ name }) => name === picked) ?? metrics[0]!);
  const yesOrNo = $derived(metric.unit === "rate");
  const tests: Test[] = $derived(yesOrNo ? ["yes", "no", "unscored"] : ["range", "unscored"]);
  let test = $derived<Test>(yesOrNo ? "yes" : "range");
  const sign = $derived(metric.unit === "share" ? " (%)" : "");
  const backwards = $derived(test === "range" && min !== null && max !== null && min > max);

  function add(): void {
    if (test === "unscored") onadd({ kind: "unscored", metric: metric.name });
    else if (test === "range") onadd(typedRange(metric, min, max));
    else onadd({ kind: "range", metric: metric.name, min: Number(test === "yes"), max: Number(test === "yes") });
    onclose();
  }
</script>

<Dialog title="Filter the cases" action="Add the filter" ready={!backwards} onsubmit={add} {onclose}>
  <Select
    label="Measure"
    hint={meaning(metric)}
    options={metrics.map(({ name, label }) => [name, label])}
    bind:value={() => metric.name, (name) => (picked = name)}
  />
  <Segments label="Keep the cases where it is" bind:value={test} options={tests.map((test) => [test, TESTS[test]])} />
  {#if test === "range"}
    <div class="fields">
      <NumberField label="At least{sign}" blank="Any" fractional bind:value={min} />
      <NumberField
        label="At most{sign}"
        blank="Any"
        fractional
        hint={backwards ? "This is below the lower end." : undefined}
        bind:value={max}
      />
    </div>
  {/if}
</Dialog>
