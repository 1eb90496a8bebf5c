<script lang="ts">
  import type { RecourseCase } from "../../api";
  import { Badge, Section } from "../../components";
  import { amount, capitalised, percent } from "../../format";
  import Advice from "./Advice.svelte";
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
      {#each recourses as { cost_model, status, reason, optimal, change, lower_bound, advice } (cost_model)}
        <section class="card padded stack" aria-label="Under {cost_model}">
          <div class="row">
            <h3 class="grow">{cost_model}</h3>
            {#if optimal}
              <Badge
                verdict="passed"
                hint="Before rounding, no change that the plan allows costs less under this cost model."
              >
                Proved least
              </Badge>
            {:else}
              <Badge verdict={change ? "neutral" : "warning"}>{ENDINGS[status]}</Badge>
            {/if}
          </div>
          {#if change}
            {#each advice.length ? advice : [{ change, spare: null, chance_if_short: null }] as one, at (at)}
              {#if at > 0}<p class="muted small">Or instead:</p>{/if}
              <Advice
                advice={one}
                costModel={cost_model}
                name="as {cost_model} advises{at > 0 ? `, answer ${at + 1}` : ''}"
                ontry={() => (values = { ...one.change.values })}
              />
            {/each}
          {:else}
            <p class="muted">{capitalised(reason ?? "")}.</p>
          {/if}
          {#if lower_bound !== null}
            <p class="muted small">No change that wins costs less than {amount(lower_bound, "score")}.</p>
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
