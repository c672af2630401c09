// Escape cancels whatever is being dragged in a graph: nodes, a wire, a box or a comment's edge.
import { useReactFlow } from '@xyflow/react';
import { useEffect } from 'react';
import { isTyping } from '../ui/shortcuts';
import type { GraphActions } from './actions';
import type { FlowEdge, FlowNode } from './flow';

export function useEscape(actions: GraphActions, canvas: HTMLElement | null) {
  const flow = useReactFlow<FlowNode, FlowEdge>();
  useEffect(() => {
    let pressed: { target: EventTarget; pointerId: number; nodes: FlowNode[] } | undefined;
    function onPress({ button, target, pointerId }: PointerEvent) {
      const drags = button === 0 && target && !isTyping(target);
      pressed = drags ? { target, pointerId, nodes: flow.getNodes() } : undefined;
    }
    // React Flow cannot be told to drop a drag, so the button is let go while edits are held back.
    function onKey(event: KeyboardEvent) {
      if (event.key !== 'Escape' || !pressed) return;
      event.preventDefault();
      const { target, pointerId, nodes } = pressed;
      actions.cancelDrag(nodes, () => {
        target.dispatchEvent(new PointerEvent('pointerup', { bubbles: true, pointerId }));
        target.dispatchEvent(new MouseEvent('mouseup', { bubbles: true, view: window }));
      });
    }
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    canvas?.addEventListener('pointerdown', onPress, options);
    addEventListener('pointerup', () => (pressed = undefined), options);
    addEventListener('pointercancel', () => (pressed = undefined), options);
    addEventListener('keydown', onKey, options);
    return () => listening.abort();
  }, [actions, canvas, flow]);
}
