// Where a causal graph's nodes and arrows go, by dagre.

import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";

import type { ConceptGraph } from "../../api";

export const NODE_HEIGHT = 46;
const ARROW = 7;
const LETTER = 6.7;
const MOST_LETTERS = 26;

/** A node, by its middle. */
interface Box extends Point {
  width: number;
}

export interface Layout {
  width: number;
  height: number;
  nodes: Box[];
  edges: { from: number; to: number; path: string }[];
}

export function words(name: string): string {
  return name.replaceAll("_", " ");
}

export function clipped(text: string): string {
  return text.length > MOST_LETTERS ? `${text.slice(0, MOST_LETTERS - 1)}…` : text;
}

/**
 * From the cause's right side to the effect's left. Of dagre's points every second one lies in a column of
 * nodes, and there the arrow runs level, so that it passes under none.
 */
function route(nodes: Box[], from: Box, to: Box, points: Point[]): string {
  const half = (x: number): number =>
    Math.max(0, ...nodes.filter((node) => Math.abs(node.x - x) < 1).map(({ width }) => width / 2));
  const lanes = points.slice(1, -1).filter((_, at) => at % 2 === 1);
  const port = (own: Box, other: Point): number => own.y + Math.max(-15, Math.min(15, (other.y - own.y) / 6));
  let x = from.x + half(from.x);
  let y = port(from, lanes[0] ?? to);
  let path = `M${from.x + from.width / 2},${y}H${x}`;
  const bend = (next: Point, end: number): void => {
    const [start, middle] = [next.x - half(next.x) - ARROW, (x + next.x - half(next.x) - ARROW) / 2];
    path += `C${middle},${y} ${middle},${next.y} ${start},${next.y}H${end}`;
    [x, y] = [end, next.y];
  };
  for (const lane of lanes) bend(lane, lane.x + half(lane.x));
  bend({ x: to.x, y: port(to, lanes.at(-1) ?? from) }, to.x - to.width / 2);
  return path;
}

/** A node has room for its longest value, so that nothing moves when a value changes. */
export function arrange({ nodes }: ConceptGraph): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "LR", nodesep: 24, edgesep: 12, ranksep: 68, marginx: 6, marginy: 6 });
  nodes.forEach(({ name, values, parents }, at) => {
    const letters = Math.max(13, ...[name, ...values].map((text) => clipped(text).length));
    graph.setNode(String(at), { width: 26 + LETTER * letters, height: NODE_HEIGHT });
    for (const parent of parents) graph.setEdge(String(parent), String(at), {});
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const box = (id: string): Box => ({ x: 0, y: 0, ...graph.node(id) });
  const boxes = nodes.map((_, at) => box(String(at)));
  const edges = graph.edges().map((edge) => ({
    from: +edge.v,
    to: +edge.w,
    path: route(boxes, box(edge.v), box(edge.w), graph.edge(edge).points ?? []),
  }));
  return { width, height, nodes: boxes, edges };
}

/** For each node that a change reached, how many arrows from the set one it lies at most. */
export function depths({ nodes, order }: ConceptGraph, set: number, moved: (node: number) => boolean): number[] {
  const depth = nodes.map((_, at): number => (at === set ? 0 : -1));
  for (const at of order.filter((node) => node !== set && moved(node))) {
    depth[at] = 1 + Math.max(0, ...(nodes[at]?.parents ?? []).map((parent) => depth[parent] ?? -1));
  }
  return depth;
}
