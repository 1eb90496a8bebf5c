<script lang="ts">
  import { Attempt, call, type Answer, type Args, type CaseReviews, type Review, type ReviewKind } from "../../api";
  import { Dialog, Failure, Loaded, NumberField, Segments, Select, TextField, toast } from "../../components";
  import { observed, percentRange } from "../../format";
  import { KINDS } from "./kinds";
  import ReviewList from "./ReviewList.svelte";
  import { signer } from "./signer.svelte";

  interface Props {
    subject: Args<"CaseReviews">;
    answer: Answer<CaseReviews>;
    title: string;
    /** The measures by which the list of cases is sorted or filtered, which are proposed first. */
    listedBy: string[];
    onclose: () => void;
  }

  let { subject, answer, title, listedBy, onclose }: Props = $props();
  let chosen = $state<ReviewKind>("flag");
  let withdraws = $state<number | null>(null);
  let picked = $state<string | null>(null);
  let reason = $state<string | null>(null);
  const attempt = new Attempt<Review>();

  const kind = $derived(withdraws === null ? chosen : "withdrawal");
  const all = $derived(answer.value?.figures ?? []);
  const offered = $derived<ReviewKind[]>([
    "flag",
    "comment",
    ...(all.length ? (["pin"] as const) : []),
    ...(all.some(({ judged }) => judged) ? (["override"] as const) : []),
  ]);
  const figures = $derived(kind === "pin" ? all : all.filter(({ judged }) => judged && kind === "override"));
  const figure = $derived(
    [picked, ...listedBy].flatMap((name) => figures.find(({ metric }) => metric.name === name) ?? [])[0] ?? figures[0],
  );
  // It starts afresh with each figure.
  let score = $derived.by((): number | null => (void figure?.metric.name, null));
  const ready = $derived(
    !attempt.busy &&
      !!signer.name?.trim() &&
      (kind === "pin" || !!reason?.trim()) &&
      (kind !== "override" || score !== null),
  );

  async function add(): Promise<void> {
    const { lens, ...which } = subject;
    const value = score !== null && figure?.metric.unit === "share" ? score / 100 : score;
    const review = { kind, by: signer.name ?? "", reason: reason ?? "", metric: figure?.metric.name ?? null };
    await attempt.run(() => call("AddReview", { ...which, review: { ...review, lens, value, withdraws } }));
    if (!attempt.value) return;
    answer.reload();
    toast.show(`Recorded as review ${attempt.value.number}.`);
    onclose();
  }
</script>

<Dialog title="Review: {title}" action={KINDS[kind].action} {ready} wide onsubmit={add} {onclose}>
  <Loaded {answer} waiting="Reading the reviews…" lines={2}>
    {#snippet children({ reviews })}
      {#if withdraws === null}
        <Segments
          label="Kind of review"
          options={offered.map((kind) => [kind, KINDS[kind].name])}
          bind:value={chosen}
        />
      {:else}
        <p>Review {withdraws} will no longer count, and stays in the record.</p>
      {/if}
      {#if figure}
        {const { metric, value, conditions, commonness } = $derived(figure)}
        <Select
          label={kind === "pin" ? "As an example of" : "Score"}
          hint={kind === "pin"
            ? commonness
            : `The judge’s score for ${conditions}: ${value === null ? "none" : observed(value, metric.unit)}. It stays in the record, and yours is shown beside it.`}
          options={figures.map(({ metric, conditions }) => [metric.name, `${metric.label} of ${conditions}`])}
          bind:value={() => metric.name, (name) => (picked = name)}
        />
        {#if kind === "override" && metric.unit === "rate"}
          <Select
            label="Your answer"
            options={[
              [null, "Choose…"],
              [1, "Yes"],
              [0, "No"],
            ]}
            bind:value={score}
          />
        {:else if kind === "override"}
          <NumberField
            label="Your score{metric.unit === 'share' ? ' (%)' : ''}"
            blank=""
            fractional
            {...metric.unit === "share" ? percentRange(metric.unit) : {}}
            bind:value={score}
          />
        {/if}
      {/if}
      <TextField label={KINDS[kind].reason} bind:value={reason} />
      <TextField label="Your name" bind:value={signer.name} />
      {#if attempt.error}<Failure error={attempt.error} />{/if}
      {#if reviews.length}<ReviewList {reviews} bind:withdraws />{/if}
    {/snippet}
  </Loaded>
</Dialog>
