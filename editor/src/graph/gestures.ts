// Dragging in a graph: a wire from a pin, and nodes with the comments around them.
import { useReactFlow, type ReactFlowProps } from '@xyflow/react';
import { useRef, useState } from 'react';
import { call } from '../server/connection';
import { edit } from '../server/queries';
import { atPointer } from '../ui/Modal';
import { moveOf, type GraphActions } from './actions';
import { isLogic, nodeOfPin, type FlowEdge, type FlowNode } from './flow';

type Handlers = ReactFlowProps<FlowNode, FlowEdge>;

export function useWiring(actions: GraphActions) {
  const [targets, setTargets] = useState<Set<string>>();
  const dragged = useRef<string>(null);
  const targetsOf = async (pin: string) =>
    (await call('graph.targets', { ...actions.place, pin })).pins;

  /** A wrong wire is sent too, since the server's refusal says why it is wrong. */
  async function drop(from: string, onPin: string | undefined, event: MouseEvent | Touch) {
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const onNode = under?.closest<HTMLElement>('.react-flow__node-logic')?.dataset.id;
    const fitting = (pins: string[]) => pins.find((pin) => nodeOfPin(pin) === onNode);
    const to = onPin ?? (onNode && fitting(await targetsOf(from)));
    if (to && to !== from) await edit('graph.wire', { ...actions.place, from, to });
    else if (!onNode && under?.closest('.graph')) await actions.openPalette(atPointer(event), from);
  }

  const handlers: Handlers = {
    onConnectStart(_, { handleId }) {
      dragged.current = handleId;
      if (!handleId) return;
      void targetsOf(handleId).then((pins) => {
        if (dragged.current === handleId) setTargets(new Set([handleId, ...pins]));
      });
    },
    isValidConnection: ({ sourceHandle, targetHandle }) =>
      [sourceHandle, targetHandle].every((pin) => targets?.has(pin ?? '') ?? true),
    onConnectEnd(event, { fromHandle, toHandle }) {
      dragged.current = null;
      setTargets(undefined);
      const pointer = 'changedTouches' in event ? event.changedTouches[0] : event;
      if (fromHandle?.id && pointer) void drop(fromHandle.id, toHandle?.id ?? undefined, pointer);
    },
  };
  return { targets, handlers };
}

export function useMoving(actions: GraphActions): Handlers {
  const flow = useReactFlow<FlowNode, FlowEdge>();
  /** What lies inside the dragged comments, each with its offset from the dragged node. */
  const carried = useRef<FlowNode[]>([]);
  const following = ({ position: { x, y } }: FlowNode) =>
    carried.current.map((node) => ({
      ...node,
      position: { x: x + node.position.x, y: y + node.position.y },
    }));
  return {
    onNodeDragStart(_, { position: { x, y } }, dragged) {
      const ids = new Set(dragged.map(({ id }) => id));
      const boxes = dragged
        .filter((node) => !isLogic(node))
        .map((node) => flow.getNodesBounds([node]));
      carried.current = flow
        .getNodes()
        .filter(({ id }) => !ids.has(id))
        .filter((node) => boxes.some((box) => flow.isNodeIntersecting(node, box, false)))
        .map((node) => ({ ...node, position: { x: node.position.x - x, y: node.position.y - y } }));
    },
    onNodeDrag(_, leader) {
      for (const { id, position } of following(leader)) flow.updateNode(id, { position });
    },
    onNodeDragStop(_, leader, dragged) {
      void actions.move([...dragged, ...following(leader)].map(moveOf));
    },
  };
}
