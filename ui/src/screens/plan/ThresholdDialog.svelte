<script lang="ts">
  import type { CheckMetrics, Threshold } from "../../api";
  import { checkNamed } from "../../checks/planned";
  import { Dialog, NumberField, Option, Select, TextField } from "../../components";
  import { isPercent, meaning, percentRange } from "../../format";
  import { readConditions, stored, typed, writeConditions } from "./thresholds";

  interface Props {
    /** At least one. */
    checks: CheckMetrics[];
    /** Null for a new one. */
    threshold: Threshold | null;
    onsave: (threshold: Threshold) => void;
    onclose: () => void;
  }

  let { checks, threshold, onsave, onclose }: Props = $props();
  let check = $derived(checks.find(({ check }) => check === threshold?.check) ?? checks[0]!);
  let metric = $derived(check.metrics.find(({ name }) => name === threshold?.metric) ?? check.metrics[0]!);
  /** A limit means nothing for another metric. */
  const kept = $derived(check.check === threshold?.check && metric.name === threshold.metric ? threshold : null);
  let atLeast = $derived(
    kept && (kept.at_least ?? kept.at_most) !== null ? kept.at_least !== null : metric.better !== "lower",
  );
  let limit = $derived(typed(kept?.at_least ?? kept?.at_most ?? null, metric));
  let gap = $derived(typed(kept?.gap_at_most ?? null, metric));
  let margin = $derived(typed(kept?.margin ?? null, metric));
  let subject = $derived(threshold?.subject ?? null);
  let conditions = $derived<string | null>(writeConditions(threshold?.where ?? {}));
  let byGroup = $derived(threshold?.by_group ?? true);
  const where = $derived(readConditions(conditions));
  const share = $derived(isPercent(metric.unit));

  function save(): void {
    const value = stored(limit, metric);
    onsave({
      check: check.check,
      metric: metric.name,
      subject: subject?.trim() || null,
      where: where ?? {},
      at_least: atLeast ? value : null,
      at_most: atLeast ? null : value,
      gap_at_most: stored(gap, metric) || null,
      margin: stored(margin, metric) || null,
      by_group: byGroup,
    });
    onclose();
  }
</script>

<Dialog
  title={threshold ? "Edit the threshold" : "Add a threshold"}
  action={threshold ? "Change it" : "Add it"}
  ready={(limit !== null || Boolean(gap)) && where !== null}
  wide
  onsubmit={save}
  {onclose}
>
  <Select label="Check" options={checks.map((check) => [check, check.title])} bind:value={check} />
  <Select
    label="Measure"
    hint={meaning(metric)}
    options={check.metrics.map((metric) => [metric, metric.label])}
    bind:value={metric}
  />
  <div class="fields">
    <Select
      label="Must be"
      options={[
        [true, "At least"],
        [false, "At most"],
      ]}
      bind:value={atLeast}
    />
    <NumberField
      label="Limit{share ? ' (%)' : ''}"
      blank=""
      fractional
      {...percentRange(metric.unit)}
      bind:value={limit}
    />
    <NumberField
      label="Margin{share ? ' (points)' : ''}"
      hint="The least distance from the limit that the sample should show."
      blank="Optional"
      fractional
      min={0}
      max={share ? 99 : undefined}
      bind:value={margin}
    />
  </div>
  <TextField
    label="Subject"
    hint="{checkNamed(check.check)?.compares}, as the plan names it."
    placeholder="Every one that has this measure"
    bind:value={subject}
  />
  <TextField
    label="Only where"
    placeholder="Under all conditions"
    hint="Such as: method = smallest; judge = rules"
    problem={where ? null : "Write each as name = value, with semicolons between them."}
    bind:value={conditions}
  />
  <NumberField
    label="Widest gap between groups{share ? ' (points)' : ''}"
    hint="How far any group may lie from the rest. With a gap, the limit may be left blank."
    blank="Any"
    fractional
    min={0}
    max={share ? 100 : undefined}
    bind:value={gap}
  />
  <Option label="The limit must hold in each group too" bind:checked={byGroup} />
</Dialog>
