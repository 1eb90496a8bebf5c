<!-- A chart or a table, with a button that writes it to a file of its own. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import { call, type Args } from "../../api/call";
  import { host } from "../../api/host";
  import Button from "../../components/Button.svelte";
  import { Download } from "../../components/icons";
  import { join } from "../../paths";
  import { toast } from "../../shell/notices.svelte";

  interface Props {
    /** Null where the page has no name to ask for it by. */
    block: Omit<Args<"SaveBlock">, "path"> | null;
    kind: "chart" | "table";
    title: string;
    half?: boolean;
    children: Snippet;
  }

  let { block, kind, title, half = false, children }: Props = $props();

  async function save(): Promise<string | void> {
    if (!block) return;
    const extension = kind === "chart" ? "svg" : "csv";
    const name =
      title
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-") ?? kind;
    const near = join(block.project, `${name}.${extension}`);
    const path = await host.choosePath({ kind: "save", title: `Save the ${kind} as`, near, extensions: [extension] });
    if (!path) return;
    await call("SaveBlock", { ...block, path });
    return `Wrote the ${kind} to ${path}.`;
  }
</script>

<div class={["saveable", { half }]}>
  {@render children()}
  {#if block}
    <span>
      <Button
        icon={Download}
        label="Save the {kind} “{title}”"
        hint="Save as {kind === 'chart' ? 'SVG' : 'CSV'}"
        onclick={() => toast.report(save)}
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
