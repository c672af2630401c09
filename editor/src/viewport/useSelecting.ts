// Selecting with the left button: a click takes one thing, and a drag all within its box.
import { useRef, useState, type MouseEvent, type PointerEvent } from 'react';
import { changeTab, select, type Tab } from '../state/workspace';
import type { Pointer, Stage } from './Stage';

const CLICK_PIXELS = 4;

const adds = (event: MouseEvent) => event.ctrlKey || event.metaKey || event.shiftKey;
const isClick = (from: Pointer, to: Pointer) =>
  Math.hypot(from.clientX - to.clientX, from.clientY - to.clientY) <= CLICK_PIXELS;

export function useSelecting(stage: Stage | undefined, tab: Tab) {
  const pressed = useRef<Pointer & { mayBox: boolean }>(null);
  const [box, setBox] = useState<Record<'left' | 'top' | 'width' | 'height', number>>();

  function onPointerDown({ clientX, clientY, button, altKey, defaultPrevented }: PointerEvent) {
    const mayBox = !altKey && !stage?.gizmo.dragging;
    pressed.current = button === 0 && !defaultPrevented ? { clientX, clientY, mayBox } : null;
  }

  function onPointerMove(event: PointerEvent) {
    const from = pressed.current;
    if (!from?.mayBox || !(event.buttons & 1) || (!box && isClick(from, event))) return;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    setBox({
      left: Math.min(from.clientX, event.clientX) - left,
      top: Math.min(from.clientY, event.clientY) - top,
      width: Math.abs(from.clientX - event.clientX),
      height: Math.abs(from.clientY - event.clientY),
    });
  }

  function cancel() {
    pressed.current = null;
    setBox(undefined);
  }

  function onPointerUp(event: PointerEvent) {
    const from = pressed.current;
    if (!from?.mayBox || !stage || (!box && isClick(from, event))) return;
    const owners = stage.actorsBetween(from, event).map(({ owner }) => owner);
    changeTab(tab.file, {
      selection: [...new Set([...(adds(event) ? tab.selection : []), ...owners])],
    });
    cancel();
  }

  function onClick(event: MouseEvent) {
    const from = pressed.current;
    pressed.current = null;
    if (!from || !isClick(from, event)) return;
    const actor = stage?.actorAt(event);
    // A click takes the whole instance, and a double click the part itself.
    if (actor) select(tab, event.detail > 1 ? actor.address : actor.owner, adds(event));
    else if (!adds(event) && !stage?.gizmo.axis) changeTab(tab.file, { selection: [] });
  }

  const handlers = { onPointerDown, onPointerMove, onPointerUp, onPointerCancel: cancel, onClick };
  return { box, cancel, handlers };
}
