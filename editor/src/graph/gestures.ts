// Dragging in a graph: a wire from a pin, and nodes with the comments around them.
import { useReactFlow, type ReactFlowProps } from '@xyflow/react';
import { useRef, useState } from 'react';
import { call } from '../server/connection';
import { edit } from '../server/queries';
import type { Socket } from '../server/types';
import { atPointer } from '../ui/Modal';
import { moveOf, type GraphActions } from './actions';
import { isLogic, nodeOfPin, socketKey, type FlowEdge, type FlowNode } from './flow';

type Handlers = ReactFlowProps<FlowNode, FlowEdge>;

export function useWiring(actions: GraphActions) {
  const [targets, setTargets] = useState<Set<string>>();
  const dragged = useRef<Socket>(null);
  const targetsOf = async (from: Socket) =>
    (await call('graph.targets', { ...actions.place, ...from })).pins;

  /** A wrong wire is sent too, since the server's refusal says why it is wrong. */
  async function drop(from: Socket, onPin: string | null | undefined, event: MouseEvent | Touch) {
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const onNode = under?.closest<HTMLElement>('.react-flow__node-logic')?.dataset.id;
    const fitting = (pins: string[]) => pins.find((pin) => nodeOfPin(pin) === onNode);
    const other = onPin ?? (onNode && fitting(await targetsOf(from)));
    if (other) {
      const wire = from.output ? { from: from.pin, to: other } : { from: other, to: from.pin };
      await edit('graph.wire', { ...actions.place, ...wire });
    } else if (!onNode && under?.closest('.graph')) {
      await actions.openPalette(atPointer(event), from);
    }
  }

  const handlers: Handlers = {
    onConnectStart(_, { handleId, handleType }) {
      const from = { pin: handleId ?? '', output: handleType === 'source' };
      dragged.current = from;
      void targetsOf(from).then((pins) => {
        const keys = pins.map((pin) => socketKey(pin, !from.output));
        if (dragged.current === from)
          setTargets(new Set([socketKey(from.pin, from.output), ...keys]));
      });
    },
    isValidConnection: ({ sourceHandle, targetHandle }) =>
      [socketKey(sourceHandle ?? '', true), socketKey(targetHandle ?? '', false)].every(
        (key) => targets?.has(key) ?? true,
      ),
    onConnectEnd(event, { fromHandle, toHandle }) {
      const from = dragged.current;
      dragged.current = null;
      setTargets(undefined);
      const pointer = 'changedTouches' in event ? event.changedTouches[0] : event;
      const onPin = toHandle?.type === fromHandle?.type ? undefined : toHandle?.id;
      if (from && pointer && !actions.isCancelling) void drop(from, onPin, pointer);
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
      const moved = new Map(following(leader).map(({ id, position }) => [id, position]));
      if (!moved.size) return;
      flow.setNodes((nodes) =>
        nodes.map((node) => {
          const position = moved.get(node.id);
          return position ? { ...node, position } : node;
        }),
      );
    },
    onNodeDragStop(_, leader, dragged) {
      void actions.move([...dragged, ...following(leader)].map(moveOf));
    },
  };
}
