<script lang="ts">
  import { Button, Empty, Loaded, Segments, Select } from "../../components";
  import { facetName } from "../../format";
  import type { Place } from "../../routes";
  import type { Project } from "../../shell/project.svelte";
  import { queryStored } from "../../shell/stored";
  import LensPickers from "../cases/LensPickers.svelte";
  import PageView from "./PageView.svelte";

  let { project, place }: { project: Project; place: Place & { screen: "compare" } } = $props();

  const comparison = queryStored("Compare", () => {
    const { check, role, reference, lens } = place;
    return { project, check, role, reference, lens };
  });

  const plural = (role: string): string => facetName(role) + (role.endsWith("h") ? "es" : "s");
  const compare = (role: string): void => project.replace({ ...place, role, reference: null, lens: {} });

  // With one method and several narrators, it is the narrators that can be compared.
  $effect(() => {
    const roles = comparison.value?.roles ?? [];
    if (roles[0] && !roles.includes(place.role)) compare(roles[0]);
  });
</script>

<Loaded answer={comparison} waiting="Pairing the cases…" lines={8}>
  {#snippet children({ roles, subjects, reference, lenses, page })}
    {#if reference === null}
      <Empty
        title="Nothing to compare"
        text="A comparison needs two of a kind, such as writers, run on the same cases."
      >
        <Button href={project.link({ screen: "plan" })}>Add one to the plan</Button>
      </Empty>
    {:else}
      <PageView
        {project}
        {page}
        paired
        name={{ kind: "compare", check: place.check, role: place.role, reference, lens: place.lens }}
      >
        <div class="row wrap">
          {#if roles.length > 1}
            <Segments
              label="What to compare"
              options={roles.map((role) => [role, plural(role)])}
              bind:value={() => place.role, compare}
            />
          {/if}
          <Select
            inline
            label="Against"
            options={subjects}
            bind:value={() => place.reference ?? reference, (reference) => project.replace({ ...place, reference })}
          />
          <LensPickers {lenses} lens={place.lens} onchange={(lens) => project.replace({ ...place, lens })} />
        </div>
      </PageView>
    {/if}
  {/snippet}
</Loaded>
