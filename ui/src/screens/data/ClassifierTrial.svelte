<!-- What a classifier turns out to be, and five rows with its scores beside the logged ones. -->
<script lang="ts">
  import { query, type ClassifierKind, type TrialKeys } from "../../api";
  import { codeQuestion } from "../../api/consent.svelte";
  import { Badge, Button, Failure, Notice, Sentence, Table } from "../../components";
  import { count } from "../../format";

  let { keys }: { keys: TrialKeys } = $props();

  const KINDS: Record<ClassifierKind, string> = {
    built_in: "A stand-in",
    onnx: "An ONNX file",
    booster: "A booster's own file",
    function: "A Python function",
    pickle: "A pickled model",
    mlflow: "An MLflow model",
    url: "A served model",
  };

  /** The URL to which the user has chosen to send the table. */
  let allowed = $state<string | null>(null);
  const waits = $derived(keys.model.includes("://") && allowed !== keys.model);
  const trial = query("TryClassifier", () => (waits ? null : { keys }), { delay: 400 });
</script>

<section class="stack" aria-label="What was found" aria-busy={trial.loading && !codeQuestion.asking}>
  {#if waits}
    <Notice>
      Trying this model sends it the table’s rows.
      {#snippet actions()}<Button onclick={() => (allowed = keys.model)}>Try it</Button>{/snippet}
    </Notice>
  {:else if trial.error}
    <Failure error={trial.error} retry={trial.reload} />
  {:else if trial.value}
    {const { kind, description, wanted, rows, refused, differing, shown, warnings, problem } = $derived(trial.value)}
    <Notice verdict={problem ? "neutral" : "passed"}>
      <p><strong>{KINDS[kind]}.</strong> <Sentence text={description} /></p>
      <p>
        It refuses “{wanted}” to {count(refused)} of {count(rows)} rows.
        {#if differing !== null}{differing ? `${count(differing)} differ from` : "All agree with"} the log.{/if}
      </p>
    </Notice>
    <div class="card">
      <Table
        label="Five rows"
        words={["Person", "Decision"]}
        numbers={differing === null ? ["Whyso’s score"] : ["Whyso’s score", "Logged", "The two"]}
      >
        {#each shown as { id, granted, score, logged, agrees } (id)}
          <tr>
            <td>{id}</td>
            <td>{granted === null ? "No answer" : granted ? "Granted" : "Refused"}</td>
            <td class="number">{score?.toFixed(4) ?? "–"}</td>
            {#if differing !== null}
              <td class="number">{logged ?? "–"}</td>
              <td class="number">
                {#if agrees !== null}
                  <Badge verdict={agrees ? "passed" : "failed"}>{agrees ? "Agree" : "Differ"}</Badge>
                {/if}
              </td>
            {/if}
          </tr>
        {/each}
      </Table>
    </div>
    {#if problem}<Failure error={problem} />{/if}
    {#each warnings as text (text)}<Notice verdict="warning"><Sentence {text} /></Notice>{/each}
  {/if}
</section>
