<!-- A causal graph whose nodes can be chosen. A change lights up its way through, one arrow after another. -->
<script lang="ts">
  import type { ConceptGraph } from "../../api";
  import { tip } from "../../components";
  import { arrange, clipped, NODE_HEIGHT, words } from "./layout";

  interface Props {
    graph: ConceptGraph;
    /** What stands under a node's name, and what its tooltip says. */
    caption: (node: number) => string;
    hint?: (node: number) => string;
    chosen: number | null;
    /** For each node, its distance from the change that moved it, or −1. */
    depth?: number[];
    canChoose?: (node: number) => boolean;
    onchoose: (node: number) => void;
  }

  let { graph, caption, hint, chosen, depth = [], canChoose = () => true, onchoose }: Props = $props();
  const id = $props.id();
  const placed = $derived(arrange(graph));
  const STEP_MS = 160;
  const moved = (node: number): boolean => (depth[node] ?? -1) >= 0;
  const delay = (node: number): string => `${STEP_MS * Math.max(0, depth[node] ?? 0)}ms`;

  function onkeydown(event: KeyboardEvent, node: number): void {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (canChoose(node)) onchoose(node);
  }
</script>

<svg
  class="centered"
  viewBox="0 0 {placed.width} {placed.height}"
  style:max-width="{placed.width}px"
  role="group"
  aria-label="Causal graph"
>
  <defs>
    {#each ["plain", "lit"] as kind (kind)}
      <marker
        id="{id}-{kind}"
        class={kind}
        viewBox="0 0 8 8"
        refX="7.5"
        refY="4"
        markerWidth="8"
        markerHeight="8"
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M0,0.8L8,4L0,7.2z" />
      </marker>
    {/each}
  </defs>
  {#each placed.edges as { from, to, path } (`${from} ${to}`)}
    {const lit = $derived(depth.length ? moved(from) && moved(to) : to === chosen)}
    <path
      class={["edge", { lit }]}
      d={path}
      marker-end="url(#{id}-{lit ? 'lit' : 'plain'})"
      style:transition-delay={delay(from)}
    />
  {/each}
  {#each graph.nodes as { name, parents }, at (name)}
    {const box = $derived(placed.nodes[at] ?? { x: 0, y: 0, width: 0 })}
    {const causes = $derived(parents.map((parent) => words(graph.nodes[parent]?.name ?? "")).join(", "))}
    <g
      class={["node", { chosen: at === chosen, moved: moved(at), outcome: at === graph.outcome }]}
      transform="translate({box.x - box.width / 2},{box.y - NODE_HEIGHT / 2})"
      role="button"
      tabindex="0"
      aria-label="{words(name)}: {caption(at)}.{causes && ` Caused by ${causes}.`} {hint?.(at) ?? ''}"
      aria-pressed={at === chosen}
      aria-disabled={!canChoose(at)}
      onclick={() => canChoose(at) && onchoose(at)}
      onkeydown={(event) => onkeydown(event, at)}
      {@attach tip(hint?.(at))}
    >
      <rect
        width={box.width}
        height={NODE_HEIGHT}
        rx={at === graph.outcome ? 16 : 7}
        style:transition-delay={delay(at)}
      />
      <text class="name" x="12" y="18">{clipped(words(name))}</text>
      <text class="value" x="12" y="35">{moved(at) ? "→ " : ""}{clipped(caption(at))}</text>
    </g>
  {/each}
</svg>

<style>
  svg {
    display: block;
  }

  .edge {
    fill: none;
    stroke: var(--control);
    opacity: 0.55;
    transition:
      stroke 160ms,
      opacity 160ms;
  }

  .edge.lit {
    stroke: var(--chart-accent);
    stroke-width: 1.8;
    opacity: 1;
  }

  marker {
    fill: var(--control);
  }

  marker.lit {
    fill: var(--chart-accent);
  }

  .node {
    border-radius: 9px;
    outline-offset: 2px;
  }

  .node[aria-disabled="false"] {
    cursor: pointer;
  }

  rect {
    fill: var(--surface);
    stroke: var(--line-strong);
    transition:
      fill 160ms,
      stroke 160ms;
  }

  .node[aria-disabled="false"]:hover rect,
  .outcome rect {
    stroke: var(--control);
  }

  .outcome rect {
    fill: var(--hover);
  }

  .moved rect,
  .chosen rect {
    fill: var(--accent-wash);
    stroke: var(--chart-accent);
  }

  .node.chosen rect {
    stroke: var(--chart-accent);
    stroke-width: 2;
  }

  .name {
    fill: var(--muted);
    font-size: 11.5px;
  }

  .value {
    fill: var(--ink);
    font-size: 12.5px;
    font-weight: 500;
  }

  .moved .value {
    fill: var(--accent-ink);
  }
</style>
