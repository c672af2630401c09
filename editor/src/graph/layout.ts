// Automatic layout: left to right along the wires, with exec wires kept shortest.
import { Graph, layout, type NodeLabel } from '@dagrejs/dagre';
import type { XYPosition } from '@xyflow/react';
import { sizeOf } from './estimate';
import {
  awaitsLayout,
  isLogic,
  pinAddress,
  type FlowEdge,
  type FlowNode,
  type LogicNode,
} from './flow';

export const GRID = 8;
export const GAP = 48;
const EXEC_WEIGHT = 8;
// Dagre's time grows faster than a chain of nodes does, and a few thousand overflow the stack.
const MOST_NODES_A_BLOCK = 200;

export const snapped = ({ x, y }: XYPosition) => ({
  x: Math.round(x / GRID) * GRID,
  y: Math.round(y / GRID) * GRID,
});

function arrangeBlock(nodes: LogicNode[], edges: FlowEdge[], corner: XYPosition) {
  const graph = new Graph<object, NodeLabel, object>();
  graph.setGraph({ rankdir: 'LR', nodesep: GAP / 2, ranksep: GAP });
  // The prefix keeps ids such as "constructor" out of dagre's plain objects.
  const keyOf = (id: string) => `#${id}`;
  const execPins = new Set<string | null | undefined>();
  for (const node of nodes) {
    graph.setNode(keyOf(node.id), sizeOf(node));
    for (const pin of node.data.node.pins) if (pin.exec) execPins.add(pinAddress(node.id, pin));
  }
  for (const { source, target, sourceHandle } of edges) {
    const [from, to] = [keyOf(source), keyOf(target)];
    if (!graph.hasNode(from) || !graph.hasNode(to)) continue;
    if (execPins.has(sourceHandle)) graph.setEdge(from, to, { weight: EXEC_WEIGHT });
    else if (!graph.hasEdge(from, to)) graph.setEdge(from, to, {});
  }
  layout(graph);

  // Dagre lines up the nodes' middles, but exec pins are at the top: so each node hangs from its
  // middle's height, and gives way to the one above it.
  const boxes = nodes.map(({ id }) => ({ x: 0, y: 0, ...graph.node(keyOf(id)), id }));
  boxes.sort((one, other) => one.y - other.y);
  const floors = new Map<number, number>();
  const places = new Map<string, XYPosition>();
  for (const { id, x, y, width, height } of boxes) {
    const top = Math.max(y - (boxes[0]?.y ?? 0), floors.get(x) ?? 0);
    floors.set(x, top + height + GAP / 2);
    places.set(id, snapped({ x: corner.x + x - width / 2, y: corner.y + top }));
  }
  return places;
}

/** A large graph is laid out in blocks, each under the last. */
export function arrange(nodes: LogicNode[], edges: FlowEdge[], corner: XYPosition) {
  const places = new Map<string, XYPosition>();
  for (let first = 0, y = corner.y; first < nodes.length; first += MOST_NODES_A_BLOCK) {
    const block = nodes.slice(first, first + MOST_NODES_A_BLOCK);
    for (const [id, place] of arrangeBlock(block, edges, { ...corner, y })) places.set(id, place);
    y = GAP + Math.max(...block.map((node) => (places.get(node.id)?.y ?? 0) + sizeOf(node).height));
  }
  return places;
}

/** Puts the nodes that have no place under those that have one. */
export function placeTheRest(nodes: FlowNode[], edges: FlowEdge[]): FlowNode[] {
  const y = nodes
    .filter((node) => !awaitsLayout(node))
    .reduce((most, node) => Math.max(most, node.position.y + sizeOf(node).height + GAP), 0);
  const places = arrange(nodes.filter(isLogic).filter(awaitsLayout), edges, { x: 0, y });
  return nodes.map((node) => {
    const laidOut = places.get(node.id);
    if (!laidOut || !isLogic(node)) return node;
    return { ...node, position: laidOut, data: { ...node.data, laidOut } };
  });
}
