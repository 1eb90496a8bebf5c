<script lang="ts">
  import { call, type RecentProject } from "../../api";
  import { Badge, RemoveButton, toast } from "../../components";
  import { Folder } from "../../components/icons";
  import { address } from "../../routes";

  let { projects, onchange }: { projects: RecentProject[]; onchange: () => void } = $props();

  const forget = (project: string): Promise<void> =>
    toast.report(() => call("ForgetProject", { project }).then(onchange));
</script>

{#if projects.length}
  <ul class="card">
    {#each projects as { path, name, exists } (path)}
      <li class="row">
        <a
          class="row gap-10 grow item"
          href={exists ? address({ screen: "findings", project: path, check: "" }) : undefined}
        >
          <Folder size={15} aria-hidden="true" />
          <span class="medium clip">{name}</span>
          <span class="grow clip muted small">{path}</span>
          {#if !exists}<Badge verdict="warning">Moved or deleted</Badge>{/if}
        </a>
        <RemoveButton
          label="Take {name} off the list"
          hint="Take it off this list. Its folder stays."
          onclick={() => forget(path)}
        />
      </li>
    {/each}
  </ul>
{:else}
  <p class="card padded muted none">Projects that you open will be listed here. The sample is a good first one.</p>
{/if}

<style>
  ul {
    padding: 4px;
  }

  a {
    height: 36px;
  }

  .none {
    border-color: var(--line-strong);
    border-style: dashed;
    background: none;
  }
</style>
