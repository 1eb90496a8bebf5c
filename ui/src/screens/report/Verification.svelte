<script lang="ts">
  import type { Work } from "../../api";
  import { Button, Disclosure, Failure, Notice, Probes, Progress, Section } from "../../components";
  import { counted } from "../../format";

  let { work, retry }: { work: Work; retry: () => unknown } = $props();
  const probes = $derived(work.job?.end?.kind === "verified" ? work.job.end.probes : null);
  const having = (...verdicts: string[]): NonNullable<typeof probes> =>
    (probes ?? []).filter(({ verdict }) => verdicts.includes(verdict));
  const held = $derived(having("passed").find(({ name }) => name === "Your fingerprint"));
  const failed = $derived(having("failed"));
  const troubles = $derived([...failed, ...having("warning")]);

  const reveal = (element: HTMLElement): void => element.scrollIntoView({ block: "end" });
</script>

{#if work.running || work.error || probes}
  <Section
    title="Verification"
    lead="Findings are recomputed, stored results, calls, answers and files are checked against their hashes, and the models are asked again."
  >
    {#snippet actions()}
      {#if !work.running}<Button kind="quiet" onclick={() => work.clear()}>Dismiss</Button>{/if}
    {/snippet}
    {#if work.running}
      <div class="card padded" {@attach reveal}><Progress {work} /></div>
    {:else if work.error}
      <Failure error={work.error} {retry} />
    {:else}
      <Notice verdict={failed.length ? "failed" : "passed"} urgent>
        {failed.length
          ? `Verification failed in ${counted(failed.length, "place")}.`
          : "Nothing that could be checked has changed."}
        {#if held}Your fingerprint matches. {held.detail}{/if}
      </Notice>
      {#if troubles.length}<Probes label="What changed" probes={troubles} />{/if}
      <Disclosure
        title="{having('passed').length} passed, and {having('neutral').length} did not apply or were not at hand"
      >
        <Probes label="What was checked" probes={having("passed", "neutral")} />
      </Disclosure>
    {/if}
  </Section>
{/if}
