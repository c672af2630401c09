// What is being dragged between panels. A browser shows a drag's own data only at the drop.
import type { DragEvent } from 'react';
import type { Address } from '../server/types';

interface Dragged {
  objects?: Address[];
  prefab?: string;
  file?: string;
  variable?: string;
}

let current: Dragged = {};

const DATA_TYPE = 'application/x-troupe';

/** A row that scrolls out of sight never hears that its drag ended, so `current` may be stale. */
export const dragged = (event: DragEvent) =>
  event.dataTransfer.types.includes(DATA_TYPE) ? current : {};

export function draggable(what: Dragged) {
  return {
    draggable: true,
    onDragStart(event: DragEvent) {
      current = what;
      event.dataTransfer.setData(DATA_TYPE, 'item');
    },
  };
}

export function dropTarget<K extends keyof Dragged>(
  kind: K,
  onDrop: (what: NonNullable<Dragged[K]>, event: DragEvent) => unknown,
) {
  return {
    onDragOver(event: DragEvent) {
      if (dragged(event)[kind]) event.preventDefault();
    },
    onDrop(event: DragEvent) {
      const what = dragged(event)[kind];
      event.preventDefault();
      if (what) onDrop(what, event);
    },
  };
}
