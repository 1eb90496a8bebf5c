<!-- Whether the user's own systems got better or worse since another run, over all checks. -->
<script lang="ts">
  import type { Against, CaseLink } from "../../api";
  import { Disclosure, Loaded, Notice } from "../../components";
  import type { Project } from "../../shell/project.svelte";
  import { queryStored } from "../../shell/stored";
  import ListTable from "./ListTable.svelte";
  import Saveable from "./Saveable.svelte";

  let { project, against }: { project: Project; against: Against } = $props();
  const answer = queryStored("CompareSystems", () => ({ project, against }));
  const link = ({ query }: CaseLink): string => project.link({ screen: "cases", query, page: 0 });
</script>

<Loaded {answer} waiting="Comparing the systems…" lines={4}>
  {#snippet children({ page, verdict })}
    <Notice {verdict}><b class="medium">{page.lead}</b></Notice>
    {#each page.sections as { title, lead, blocks: [block] }, section (section)}
      {#snippet table()}
        {#if block?.kind === "list"}
          {const name = $derived({ kind: "systems" as const, against })}
          <Saveable block={{ project: project.path, page: name, section, block: 0 }} kind="table" {title}>
            <ListTable {block} {link} label={title} />
          </Saveable>
        {/if}
        {#if lead}<p class="muted small">{lead}</p>{/if}
      {/snippet}
      {#if section}<Disclosure {title}>{@render table()}</Disclosure>{:else}{@render table()}{/if}
    {/each}
  {/snippet}
</Loaded>
