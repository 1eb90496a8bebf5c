<!-- An explanation as it was shown, with what it names marked, and its faults called out. -->
<script lang="ts">
  import type { DecisionView, ExplanationView } from "../../api";
  import { Notice, Sentence, tip } from "../../components";
  import { counted, percent } from "../../format";
  import { effectOf } from "./effects";

  let { explanation, decision }: { explanation: ExplanationView; decision: DecisionView | null } = $props();

  const { pieces, named, invented, effect_share, baseline, names_top, read_by, reason } = $derived(explanation);
  const factorOf = (key: string | null) => decision?.factors.find((factor) => factor.key === key);
  const top = $derived(factorOf(explanation.top));
  const strongestNamed = $derived(decision?.factors.find(({ key }) => named.includes(key)));
  const times = $derived(top && strongestNamed && strongestNamed.effect > 0 ? top.effect / strongestNamed.effect : 0);
  const isLong = $derived(pieces.reduce((sum, { text }) => sum + text.length, 0) > 400);
  const reading = $derived(
    read_by === "cited"
      ? "As the file lists them"
      : read_by && `Read by ${read_by === "rules" ? "the rules" : read_by}`,
  );

  function note(key: string | null): string | undefined {
    const factor = factorOf(key);
    if (!decision) return undefined;
    return factor ? `${factor.label}: effect ${effectOf(factor.effect, decision)}` : "This is no factor of the case.";
  }
</script>

<div class="card cropped">
  <div class="padded stack gap-10">
    {#if pieces.length}
      <blockquote class={["prose", { short: !isLong }]}>
        {#each pieces as { text, names, factor }, at (at)}{#if names}<mark
              class={{ invented: factor === null }}
              {@attach tip(note(factor))}
            >
              {text}
            </mark>{:else}{text}{/if}{/each}
      </blockquote>
    {:else}
      <p class="muted">No text was shown.</p>
    {/if}
    {#if named.length && !pieces.some(({ names }) => names)}
      <p class="row wrap gap-6 small">
        <span class="muted">It names</span>
        {#each named as key (key)}<mark>{factorOf(key)?.label ?? key}</mark>{/each}
      </p>
    {/if}
  </div>
  {#if effect_share !== null}
    <p class="row wrap spread foot line-above subtle">
      <span>
        {#if named.length}
          The {named.length > 1 ? `${counted(named.length, "factor")} that it names have` : "factor that it names has"}
          <strong>{percent(effect_share)}</strong> of the best effect{baseline === null
            ? "."
            : `; chance would have ${percent(baseline)}.`}
        {:else}
          It names none of the case’s factors.
        {/if}
        {names_top ? "It names the main cause." : ""}
      </span>
      <span class="muted small">{reading}</span>
    </p>
  {/if}
</div>

{#if effect_share === null && reason}
  <Notice verdict={decision && read_by && !top ? "neutral" : "warning"}>
    <strong>Not scored:</strong>
    <Sentence text={reason} />.
  </Notice>
{/if}
{#if top && names_top === false}
  <Notice verdict="failed">
    <strong>It leaves out the main cause: {top.label}{top.value === null ? "" : ` (${top.value})`}.</strong>
    {#if times >= 1.05}That weighs {times.toFixed(times < 10 ? 1 : 0)} times as much as the strongest factor that it names.{/if}
  </Notice>
{/if}
{#if invented.length}
  <Notice verdict="failed"><strong>It names what the case lacks:</strong> {invented.join("; ")}.</Notice>
{/if}

<style>
  .short {
    font-size: 16px;
    line-height: 1.6;
  }

  mark {
    padding: 1px 3px;
    border-radius: 4px;
    background: var(--accent-wash);
    color: var(--accent-ink);
    font-weight: 500;
    box-decoration-break: clone;
  }

  blockquote mark {
    text-decoration: underline 1px;
    text-underline-offset: 4px;
  }

  blockquote .invented {
    background: var(--bad-wash);
    color: var(--bad);
    text-decoration-style: wavy;
  }

  .foot {
    padding: 8px 16px;
  }
</style>
