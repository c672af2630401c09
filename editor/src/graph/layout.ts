// Automatic layout: left to right along the wires, with exec wires kept shortest.
import { Graph, layout, type NodeLabel } from '@dagrejs/dagre';
import type { XYPosition } from '@xyflow/react';
import type { Box } from '../server/types';
import { ROOM_FOR_COMMENTS } from './comments';
import { execPinOffset, sizeOf } from './estimate';
import {
  awaitsLayout,
  isLogic,
  isPure,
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

type Placed = Box & { node: LogicNode };

/** Moves the box down until it is clear of the others. */
function sink(box: Box, others: Box[], gap: number) {
  const inTheWay = others.filter(({ x, width }) => x < box.x + box.width && box.x < x + width);
  for (const { y, height } of inTheWay.sort((one, other) => one.y - other.y)) {
    if (box.y < y + height + gap && y < box.y + box.height + gap) box.y = y + height + gap;
  }
}

function wireEnds(placed: Map<string, Placed>, { source, target, data }: FlowEdge) {
  const [from, to] = [placed.get(source), placed.get(target)];
  if (!from || !to || !data) return undefined;
  return {
    from: {
      x: from.x + from.width,
      y: from.y + execPinOffset(from.node.data.node, data.wire.from, true),
    },
    to: { x: to.x, y: to.y + execPinOffset(to.node.data.node, data.wire.to, false) },
  };
}

/** Each node in a run of single exec wires, with the one before it. */
function singleSteps(execEdges: FlowEdge[]) {
  const count = (end: 'source' | 'target', id: string) =>
    execEdges.filter((edge) => edge[end] === id).length;
  const single = execEdges.filter(
    ({ source, target }) => count('source', source) + count('target', target) === 2,
  );
  return new Map(single.map((edge) => [edge.target, edge]));
}

function arrangeBlock(
  nodes: LogicNode[],
  edges: FlowEdge[],
  corner: XYPosition,
  groups: Set<string>[],
) {
  const gap = GAP / 2 + (groups.length ? ROOM_FOR_COMMENTS : 0);
  const graph = new Graph<object, NodeLabel, object>();
  graph.setGraph({ rankdir: 'LR', nodesep: gap, ranksep: GAP });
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
  const isHere = (id: string) => graph.hasNode(keyOf(id));
  const execEdges = edges.filter(
    ({ sourceHandle, target }) => execPins.has(sourceHandle) && isHere(target),
  );
  // What leads into a comment stays to the left of all that it holds.
  for (const group of groups) {
    const entry = execEdges.find(({ source, target }) => group.has(target) && !group.has(source));
    if (!entry) continue;
    for (const id of [...group].filter(isHere)) {
      const [from, to] = [keyOf(entry.source), keyOf(id)];
      if (!graph.hasEdge(from, to)) graph.setEdge(from, to, {});
    }
  }
  layout(graph);

  // Dagre lines up the nodes' middles, but exec pins are at the top: so each node hangs from its
  // middle's height, or lines up with the one before it.
  // Pure nodes come last, and give way to the exec wires too.
  const boxes = nodes.map((node): Placed => {
    const { x = 0, y = 0, width, height } = graph.node(keyOf(node.id));
    return { x: x - width / 2, y, width, height, node };
  });
  boxes.sort((one, other) => one.y - other.y);
  const taken: Box[] = [];
  function settle(box: Placed) {
    sink(box, taken, gap);
    taken.push(box);
  }
  const byId = new Map(boxes.map((box) => [box.node.id, box]));
  const steps = singleSteps(execEdges);
  const middle = ({ x, width }: Box) => Math.round(x + width / 2);
  const flow = boxes.filter(({ node }) => !isPure(node));
  for (const box of flow.sort((one, other) => middle(one) - middle(other))) {
    const step = steps.get(box.node.id);
    const ends = step && wireEnds(byId, step);
    if (ends && ends.from.x < ends.to.x) box.y += ends.from.y - ends.to.y;
    settle(box);
  }
  for (const { from, to } of execEdges.flatMap((edge) => wireEnds(byId, edge) ?? [])) {
    const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
    taken.push({ x, y, width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) });
  }
  boxes.filter(({ node }) => isPure(node)).forEach(settle);
  const top = Math.min(...boxes.map(({ y }) => y));
  return new Map(
    boxes.map(({ node, x, y }) => [node.id, snapped({ x: corner.x + x, y: corner.y + y - top })]),
  );
}

/** A large graph is laid out in blocks, each under the last. `groups` are what comments hold. */
export function arrange(
  nodes: LogicNode[],
  edges: FlowEdge[],
  corner: XYPosition,
  groups: Set<string>[] = [],
) {
  const places = new Map<string, XYPosition>();
  for (let first = 0, y = corner.y; first < nodes.length; first += MOST_NODES_A_BLOCK) {
    const block = nodes.slice(first, first + MOST_NODES_A_BLOCK);
    for (const [id, place] of arrangeBlock(block, edges, { ...corner, y }, groups))
      places.set(id, place);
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
