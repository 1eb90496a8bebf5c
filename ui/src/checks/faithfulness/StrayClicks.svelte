<!-- Adds random unseen items to the history of a what-if view, as a slip of the finger would. -->
<script lang="ts">
  import { asError, call, type ApiError, type ItemView } from "../../api";
  import { Button, RemoveButton } from "../../components";
  import { Plus } from "../../components/icons";

  interface Props {
    project: string;
    id: string;
    added: ItemView[];
    disabled: boolean;
  }

  let { project, id, added = $bindable(), disabled }: Props = $props();
  let failure = $state.raw<ApiError | null>(null);
  /** Those taken out again are here too, so that the next click brings another item. */
  let drawn: string[] = [];
  let queue = Promise.resolve();

  async function draw(): Promise<void> {
    try {
      const item = await call("StrayClick", { project, case: id, added: drawn });
      [drawn, added, failure] = [[...drawn, item.id], [...added, item], null];
    } catch (thrown) {
      failure = asError(thrown);
    }
  }
</script>

<div class="stack gap-6 strays">
  <div>
    <Button
      icon={Plus}
      {disabled}
      hint="Puts a random unseen item at the end of the history."
      onclick={() => (queue = queue.then(draw))}
    >
      Add a stray click
    </Button>
  </div>
  {#if added.length}
    <ul aria-label="Stray clicks">
      {#each added as item (item.id)}
        <li class="row">
          <span class="grow clip" title="{item.title}{'\n'}{item.details}">{item.title}</span>
          <RemoveButton
            label="Take out {item.title}"
            onclick={() => (added = added.filter((other) => other.id !== item.id))}
          />
        </li>
      {/each}
    </ul>
  {/if}
  {#if failure}<p class="muted small" role="alert">{failure.message} {failure.hint}</p>{/if}
</div>

<style>
  .strays {
    padding: 0 8px 12px 20px;
  }
</style>
