<script lang="ts">
  import type { RecourseCase } from "../../api";
  import { Badge, Button, Section } from "../../components";
  import { amount, capitalised, percent } from "../../format";
  import WhatIf from "./WhatIf.svelte";

  let { project, view, search }: { project: string; view: RecourseCase; search: string } = $props();
  let values = $state<Record<string, string>>({});

  const recourses = $derived(view.recourses.filter((recourse) => recourse.search === search));
  const standing = $derived(
    view.chance === null
      ? "The model gives no probability for this person."
      : `As things stand, the model puts the chance of the wanted decision at ${percent(view.chance)}.`,
  );
  const ENDINGS = { found: "Found", not_found: "Search gave up", none_exists: "None exists", unscored: "Unscored" };
</script>

<div class="stack gap-20 case">
  <Section title="What each cost model advises" lead={standing}>
    <div class="tiles">
      {#each recourses as { cost_model, status, reason, optimal, change } (cost_model)}
        <section class="card padded stack" aria-label="Under {cost_model}">
          <div class="row">
            <h3 class="grow">{cost_model}</h3>
            {#if optimal}
              <Badge verdict="passed" hint="No change that the plan allows costs less under this cost model.">
                Proved least
              </Badge>
            {:else}
              <Badge verdict={change ? "neutral" : "warning"}>{ENDINGS[status]}</Badge>
            {/if}
          </div>
          {#if change}
            {const cost = $derived(change.costs.find(([model]) => model === cost_model)?.[1] ?? null)}
            <ul class="grow stack gap-6">
              {#each change.steps as step, at (at)}<li>{step}.</li>{/each}
            </ul>
            <div class="row">
              <p class="grow muted small figures">
                Cost {amount(cost, "score")}{change.chance === null ? "" : ` · chance ${percent(change.chance)}`}
              </p>
              <Button onclick={() => (values = { ...change.values })}>
                Try it<span class="unseen"> as {cost_model} advises</span>
              </Button>
            </div>
          {:else}
            <p class="muted">{capitalised(reason ?? "")}.</p>
          {/if}
        </section>
      {/each}
    </div>
  </Section>

  <WhatIf {project} {view} bind:values />

  <Section title="What stays as it is" lead="No cost reads what is protected.">
    <dl class="card padded fields">
      {#each view.traits.filter(({ options }) => !options.length) as trait (trait.column)}
        <div>
          <dt class="muted small">{trait.name}{trait.protected ? " (protected)" : ""}</dt>
          <dd>{trait.value.words}</dd>
        </div>
      {:else}
        <div>
          <dt class="muted">Every column may change.</dt>
          <dd></dd>
        </div>
      {/each}
    </dl>
  </Section>
</div>
