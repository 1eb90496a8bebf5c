<!-- A chart or a table, with a button that writes it to a file of its own. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import { call, type Args } from "../../api";
  import { Button, saveAs } from "../../components";
  import { Download } from "../../components/icons";
  import { join } from "../../paths";

  interface Props {
    /** Null where the page has no name to ask for it by. */
    block: Omit<Args<"SaveBlock">, "path"> | null;
    kind: "chart" | "table";
    title: string;
    half?: boolean;
    children: Snippet;
  }

  let { block, kind, title, half = false, children }: Props = $props();

  const extension = $derived(kind === "chart" ? "svg" : "csv");

  async function save(): Promise<void> {
    if (!block) return;
    const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [kind];
    const [near, wanted] = [join(block.project, `${words.join("-")}.${extension}`), block];
    await saveAs(`Save the ${kind} as`, near, async (path) => {
      await call("SaveBlock", { ...wanted, path });
      return `Wrote the ${kind} to ${path}.`;
    });
  }
</script>

<div class={["saveable", { half }]}>
  {@render children()}
  {#if block}
    <span>
      <Button
        icon={Download}
        label="Save the {kind} “{title}”"
        hint="Save as {extension.toUpperCase()}"
        onclick={save}
      />
    </span>
  {/if}
</div>

<style>
  .saveable {
    display: grid;
    position: relative;
    grid-template-columns: minmax(0, 1fr);
  }

  span {
    position: absolute;
    top: -10px;
    right: -10px;
  }

  @media (hover: hover) {
    .saveable:not(:hover) span:not(:focus-within) {
      opacity: 0;
    }
  }

  @media (width >= 1000px) {
    div.saveable.half {
      grid-column: auto;
    }
  }
</style>
