// Dropping objects or a prefab in the outliner.
import type { DragEvent } from 'react';
import { dragged } from '../common/dragging';
import { addObject } from '../common/objectCommands';
import { edit } from '../server/queries';
import type { Address, File } from '../server/types';
import { expand } from '../state/workspace';

export async function dropInto(event: DragEvent, file: File, parent: Address, before?: Address) {
  const { objects: addresses = [], prefab } = dragged(event);
  if (prefab) return addObject(file, prefab, parent);
  await edit('object.reparent', { file, addresses, parent, before });
  expand(file, [parent]);
}

/** For the list itself, where the space below the rows stands for the root. */
export function rootDropTarget(file: File) {
  function takes(event: DragEvent) {
    const { objects, prefab } = dragged(event);
    const isOnRow = event.target instanceof Element && event.target.closest('[role=treeitem]');
    const fits = !isOnRow && !!(prefab ?? objects) && !objects?.includes('.');
    if (fits) event.preventDefault();
    return fits;
  }
  return {
    onDragOver: takes,
    onDrop: (event: DragEvent) => void (takes(event) && dropInto(event, file, '.')),
  };
}
