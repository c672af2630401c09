// What is being dragged between panels. A browser shows a drag's own data only at the drop.
import type { DragEvent } from 'react';
import type { Address } from '../server/types';

interface Dragged {
  objects?: Address[];
  prefab?: string;
  variable?: string;
}

let current: Dragged = {};

export const dragged = () => current;

export function draggable(what: Dragged) {
  return {
    draggable: true,
    onDragStart(event: DragEvent) {
      current = what;
      // Firefox starts no drag without data.
      event.dataTransfer.setData('application/x-troupe', 'item');
    },
    onDragEnd() {
      current = {};
    },
  };
}

export function dropTarget<K extends keyof Dragged>(
  kind: K,
  onDrop: (what: NonNullable<Dragged[K]>, event: DragEvent) => unknown,
) {
  return {
    onDragOver(event: DragEvent) {
      if (current[kind]) event.preventDefault();
    },
    onDrop(event: DragEvent) {
      const what = current[kind];
      event.preventDefault();
      if (what) onDrop(what, event);
    },
  };
}
