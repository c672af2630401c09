// What can be done to the selected objects, from the outliner and the viewport alike.
import { Box, CopyPlus, PackagePlus, Puzzle, Trash2 } from 'lucide-react';
import { edit } from '../server/queries';
import type { Address, File, Where } from '../server/types';
import { changeTab, tabOf, type Tab } from '../state/workspace';
import { askName } from '../ui/dialogs';
import type { MenuItem } from '../ui/menu';
import type { Point } from '../ui/Modal';
import { chooseClass } from './choosers';

/** It is named after its class, since the id that the server makes up is no use as a label. */
function add(file: File, className: string, parent: Address, position?: string) {
  return edit('object.add', { file, class: className, name: className, parent, position });
}

export async function addObject(file: File, className: string, parent: Address, position?: string) {
  const { address } = await add(file, className, parent, position);
  changeTab(file, { selection: [address] });
}

export async function addActor(at: Point, file: File, parent: Address) {
  const chosen = await chooseClass(at, 'Add actor', { base: 'Actor', purpose: 'add', file });
  if (chosen) await addObject(file, chosen, parent);
}

/** The actor stays selected, since its details show the new component. */
export async function addComponent(at: Point, file: File, parent: Address) {
  const filter = { base: 'Component', purpose: 'add', file } as const;
  const chosen = await chooseClass(at, 'Add component', filter);
  if (chosen) await add(file, chosen, parent);
}

/** What was selected while the server worked stays selected. */
export async function deleteObjects(file: File, addresses: Address[]) {
  await edit('object.delete', { file, addresses });
  const gone = new Set(addresses);
  changeTab(file, { selection: tabOf(file)?.selection.filter((kept) => !gone.has(kept)) });
}

export function addCommands(at: Point, where: Where, parent: Address): MenuItem[] {
  if ('live' in where) return [];
  return [
    { label: 'Add actor…', icon: Box, run: () => addActor(at, where.file, parent) },
    { label: 'Add component…', icon: Puzzle, run: () => addComponent(at, where.file, parent) },
  ];
}

export function selectionCommands({ file, selection }: Tab, where: Where): MenuItem[] {
  const addresses = selection.filter((address) => address !== '.');
  const [address = '.'] = addresses;
  const disabled = 'live' in where || !addresses.length;
  const whyDisabled =
    'live' in where ? 'The editor cannot add or delete objects in a running game.' : undefined;
  async function duplicate() {
    changeTab(file, { selection: (await edit('object.duplicate', { file, addresses })).addresses });
  }
  async function makePrefab(name: string) {
    const made = await edit('object.make_prefab', { file, address, name });
    changeTab(file, { selection: [made.address] });
  }
  return [
    { label: 'Duplicate', icon: CopyPlus, keys: 'Ctrl+D', disabled, whyDisabled, run: duplicate },
    {
      label: 'Make a prefab of this…',
      icon: PackagePlus,
      disabled: disabled || addresses.length > 1,
      run: () => askName({ title: 'Make a prefab', action: 'Create', submit: makePrefab }),
    },
    {
      label: 'Delete',
      icon: Trash2,
      keys: 'Delete',
      disabled,
      whyDisabled,
      run: () => deleteObjects(file, addresses),
    },
  ];
}
