// The size of a node that has not been drawn yet, and where its sockets are. With these React Flow
// draws only what is in sight; without them it first draws every node, to measure it.
import { Position, type NodeHandle } from '@xyflow/react';
import type { GraphNode, Pin, Value } from '../server/types';
import { isLogic, pinAddress, type FlowNode } from './flow';

// As in graph.css, rounded up so that nodes which are laid out by them do not overlap.
const LETTER = 8;
const ROW = 26;
const HEADER = 28;
const SOCKET = 22;
const PADDING = 20;
const LEAST_WIDTH = 110;
const WIDEST_VALUE = 190;
const PROBLEM_HEIGHT = 64;
export const REROUTE_SIZE = { width: 32, height: 16 };

function pinWidth({ name, output, type }: Pin) {
  const isNarrow = type?.kind === 'bool' || type?.kind === 'int' || type?.kind === 'float';
  const value = output || !type ? 0 : isNarrow ? WIDEST_VALUE / 3 : WIDEST_VALUE;
  return SOCKET + LETTER * name.length + value;
}

/** A long text wraps, and an array or a struct has a row for each part. */
function rowsOf(value: Value = ''): number {
  if (typeof value !== 'string') {
    return Object.values(value).reduce((rows: number, part) => rows + rowsOf(part), 1);
  }
  return value.split('\n').length + Math.floor((LETTER * value.length) / WIDEST_VALUE);
}

function estimate({ id, title, pins, problems }: GraphNode) {
  const inputs = pins.filter(({ output }) => !output);
  const outputs = pins.filter(({ output }) => output);
  const widest = (column: Pin[]) => column.reduce((most, pin) => Math.max(most, pinWidth(pin)), 0);
  const width = Math.max(
    problems.length ? WIDEST_VALUE : LEAST_WIDTH,
    PADDING + Math.max(LETTER * title.length, widest(inputs) + widest(outputs)),
  );
  const rows = Math.max(
    inputs.reduce((sum, { value }) => sum + rowsOf(value), 0),
    outputs.length,
  );
  const socket = (pin: Pin, row: number): NodeHandle => ({
    id: pinAddress(id, pin),
    type: pin.output ? 'source' : 'target',
    position: pin.output ? Position.Right : Position.Left,
    x: pin.output ? width : 0,
    y: HEADER + ROW * (row + 0.5),
  });
  return {
    initialWidth: width,
    initialHeight: HEADER + ROW * rows + PADDING / 2 + PROBLEM_HEIGHT * problems.length,
    handles: [...inputs.map(socket), ...outputs.map(socket)],
  };
}

/** How far below the node's top an exec pin lies. Those come before the others on their side. */
export function execPinOffset({ id, family, pins }: GraphNode, address: string, output: boolean) {
  const side = pins.filter((pin) => pin.output === output);
  const row = side.findIndex((pin) => pinAddress(id, pin) === address);
  return family === 'reroute' ? REROUTE_SIZE.height / 2 : HEADER + ROW * (row + 0.5);
}

export const sizeOf = (node: FlowNode) => ({
  width: node.measured?.width ?? node.width ?? node.initialWidth ?? 0,
  height: node.measured?.height ?? node.height ?? node.initialHeight ?? 0,
});

// Nodes that come and go cost more while panning, which pays only in a large graph.
const MOST_NODES_ALWAYS_DRAWN = 100;

export const isLarge = (nodes: FlowNode[]) => nodes.length > MOST_NODES_ALWAYS_DRAWN;

/** In a large graph, a node has an estimate until it has been measured. */
export function withEstimates(nodes: FlowNode[]) {
  return nodes.map((node) => {
    const needsOne = isLarge(nodes) && isLogic(node) && !node.measured?.width;
    if (needsOne) return node.handles ? node : { ...node, ...estimate(node.data.node) };
    return node.handles ? { ...node, handles: undefined } : node;
  });
}
