<script lang="ts">
  import { call } from "../../api/call";
  import type { RecentProject } from "../../api/types";
  import Badge from "../../components/Badge.svelte";
  import Button from "../../components/Button.svelte";
  import { Folder, X } from "../../components/icons";
  import { address } from "../../routes";
  import { toast } from "../../shell/notices.svelte";

  let { projects, onchange }: { projects: RecentProject[]; onchange: () => void } = $props();

  const forget = (project: string): Promise<void> =>
    toast.report(() => call("ForgetProject", { project }).then(onchange));
</script>

{#if projects.length}
  <ul class="card">
    {#each projects as { path, name, exists } (path)}
      <li class="row">
        <a class="row grow" href={exists ? address({ screen: "findings", project: path, check: "" }) : undefined}>
          <Folder size={15} aria-hidden="true" />
          <span class="name clip">{name}</span>
          <span class="grow clip muted small">{path}</span>
          {#if !exists}<Badge verdict="warning">Moved or deleted</Badge>{/if}
        </a>
        <Button
          kind="quiet"
          icon={X}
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

  li {
    padding-right: 3px;
    border-radius: var(--radius);
  }

  li:hover {
    background: var(--hover);
  }

  a {
    gap: 10px;
    height: 36px;
    padding-left: 12px;
    border-radius: var(--radius);
  }

  a > :global(svg) {
    color: var(--muted);
  }

  .name {
    font-weight: 500;
  }

  .none {
    border-color: var(--line-strong);
    border-style: dashed;
    background: none;
  }
</style>
