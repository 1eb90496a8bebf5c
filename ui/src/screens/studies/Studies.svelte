<!-- A project's studies. -->
<script lang="ts">
  import { query } from "../../api";
  import { Button, Empty, Loaded, Screen } from "../../components";
  import { Plus, Users } from "../../components/icons";
  import { counted } from "../../format";
  import type { Project } from "../../shell/project.svelte";
  import { polling } from "./polling.svelte";
  import Quota from "./Quota.svelte";
  import StudyBadge from "./StudyBadge.svelte";

  let { project }: { project: Project } = $props();
  const answer = query("Studies", () => ({ project: project.path }), { revision: polling() });
  const possible = $derived(answer.value?.questions.some(({ available }) => available));
</script>

{#snippet tools()}
  <Button kind="primary" icon={Plus} disabled={!possible} href={project.link({ screen: "study", name: "" })}>
    New study
  </Button>
{/snippet}

<Screen title="Studies" {tools}>
  <Loaded {answer} waiting="Reading the studies">
    {#snippet children({ studies })}
      {#if studies.length}
        <div class="stack">
          <p class="muted prose">
            People rate a random sample of the audit’s cases, blind. Their answers test the judges, correct the judges’
            figures, and can train better ones.
          </p>
          {#each studies as study (study.name)}
            <a class="card padded lifted gap-20" href={project.link({ screen: "study", name: study.name })}>
              <div>
                <div class="row">
                  <h2 class="clip">{study.name}</h2>
                  <StudyBadge {study} />
                </div>
                <p class="muted">
                  {counted(study.items, "item")} · {study.questions.map(({ wording }) => wording).join(" ")}
                </p>
              </div>
              <Quota {study} />
            </a>
          {/each}
        </div>
      {:else}
        <Empty
          icon={Users}
          title="No studies yet"
          text={possible
            ? "Have people rate a sample of the cases, on any device. Their answers test the judges and correct their figures."
            : "A study is drawn from the cases of a finished audit. Run the plan first."}
        />
      {/if}
    {/snippet}
  </Loaded>
</Screen>

<style>
  a {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 1fr);
    align-items: center;
  }
</style>
