// Turns the server's graph into React Flow's nodes and edges.
import type { Edge, Node, XYPosition } from '@xyflow/react';
import { typeColor } from '../common/looks';
import type { Comment, Graph, GraphNode, Pin, Wire } from '../server/types';

/** `laidOut` is where the page put a node whose file gives it no place. */
export type LogicNode = Node<{ node: GraphNode; laidOut?: XYPosition }, 'logic'>;
export type CommentNode = Node<{ comment: Comment }, 'comment'>;
export type FlowNode = LogicNode | CommentNode;
export type FlowEdge = Edge<{ wire: Wire }>;

const EXEC_COLOR = '#e9ecf2';
const UNTYPED_COLOR = '#8d94a0';

export const pinColor = (pin?: Pin) =>
  pin?.exec ? EXEC_COLOR : pin?.type ? typeColor(pin.type) : UNTYPED_COLOR;

/** Ids hold no dots, though a pin's name may. */
export const nodeOfPin = (pin: string) => pin.slice(0, pin.indexOf('.'));

export const pinAddress = (node: string, { name }: Pin) => `${node}.${name}`;

export const socketKey = (pin: string, output: boolean) => `${output ? 'out' : 'in'} ${pin}`;

export const isLogic = (node: FlowNode) => node.type === 'logic';
export const isPure = ({ data }: LogicNode) =>
  !data.node.pins.some(({ exec, spare }) => exec && !spare);
export const hasNoPlace = (node: FlowNode) => isLogic(node) && node.data.node.x === null;
export const awaitsLayout = (node: FlowNode) =>
  isLogic(node) && hasNoPlace(node) && !node.data.laidOut;

/** Keeps what only the page knows of each: its size, whether it is selected, a drag under way. */
export function toNodes({ nodes, comments }: Graph, before: FlowNode[]): FlowNode[] {
  const known = new Map(before.map((node) => [node.id, node]));
  function common(id: string, position: XYPosition) {
    const old = known.get(id);
    const { measured, selected, dragging } = old ?? {};
    return { id, measured, selected, dragging, position: old?.dragging ? old.position : position };
  }
  return [
    ...comments.map((comment): CommentNode => {
      const { id, x, y, width, height } = comment;
      const look = { width, height, zIndex: -1, dragHandle: 'header' };
      return { ...common(id, { x, y }), ...look, type: 'comment', data: { comment } };
    }),
    ...nodes.map((node): LogicNode => {
      const found = known.get(node.id);
      const old = found && isLogic(found) ? found : undefined;
      const laidOut = old?.data.laidOut;
      const position = { x: node.x ?? laidOut?.x ?? 0, y: node.y ?? laidOut?.y ?? 0 };
      const isInPlace = old?.position.x === position.x && old.position.y === position.y;
      if (isInPlace && old.data.node === node) return old;
      const look = { ariaLabel: node.title, ariaRole: 'group' };
      return { ...common(node.id, position), ...look, type: 'logic', data: { node, laidOut } };
    }),
  ];
}

export function toEdges({ nodes, wires }: Graph, before: FlowEdge[]): FlowEdge[] {
  const known = new Map(before.map((edge) => [edge.id, edge]));
  const outputs = new Map<string, Pin>(
    nodes.flatMap(({ id, pins }) =>
      pins.filter(({ output }) => output).map((pin) => [pinAddress(id, pin), pin] as const),
    ),
  );
  return wires.map((wire) => {
    const pin = outputs.get(wire.from);
    const id = `${wire.from} ${wire.to}`;
    const old = known.get(id);
    if (old?.style?.stroke === pinColor(pin)) return old;
    return {
      id,
      source: nodeOfPin(wire.from),
      sourceHandle: wire.from,
      target: nodeOfPin(wire.to),
      targetHandle: wire.to,
      data: { wire },
      style: { stroke: pinColor(pin), strokeWidth: pin?.exec ? 2.5 : 1.8 },
    };
  });
}
