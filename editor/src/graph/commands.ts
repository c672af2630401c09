// The graph's menus and shortcuts.
import * as icons from 'lucide-react';
import { editCondition } from '../play/breakpoints';
import type { MenuItem } from '../ui/menu';
import type { Point } from '../ui/Modal';
import type { GraphActions } from './actions';
import { isLogic } from './flow';

/** `at` says where new nodes go. */
export function canvasCommands(actions: GraphActions, at: () => Point): MenuItem[] {
  return [
    { label: 'Add node', icon: icons.Plus, keys: 'A', run: () => actions.openPalette(at()) },
    { label: 'Comment', icon: icons.MessageSquare, keys: 'C', run: () => actions.comment(at()) },
    { label: 'Arrange', icon: icons.Network, keys: 'L', run: () => actions.arrange() },
    { label: 'Frame', icon: icons.Focus, keys: 'F', run: () => actions.frame(actions.selected()) },
  ];
}

export function selectionCommands(actions: GraphActions, disabled: boolean): MenuItem[] {
  const cut = () => actions.copy().then(() => actions.remove());
  const toggle = () => actions.toggleBreakpoints(actions.selected());
  const places = () =>
    actions
      .selected()
      .filter(isLogic)
      .map(({ id }) => ({ ...actions.place, node: id }));
  return [
    { label: 'Cut', icon: icons.Scissors, keys: 'Ctrl+X', run: cut },
    { label: 'Copy', icon: icons.Copy, keys: 'Ctrl+C', run: () => actions.copy() },
    { label: 'Duplicate', icon: icons.CopyPlus, keys: 'Ctrl+D', run: () => actions.duplicate() },
    { label: 'Delete', icon: icons.Trash2, keys: 'Delete', run: () => actions.remove() },
    {
      label: 'Collapse to function…',
      icon: icons.SquareFunction,
      keys: 'Ctrl+G',
      run: () => actions.collapse(),
    },
    { label: 'Toggle breakpoint', icon: icons.CircleDot, keys: 'F9', run: toggle },
    {
      label: 'Breakpoint condition…',
      icon: icons.CircleHelp,
      keys: 'Shift+F9',
      run: () => editCondition(places()),
    },
  ].map((command) => ({ ...command, disabled }));
}

export function selectAllCommand(actions: GraphActions): MenuItem {
  const run = () => actions.select(() => true);
  return { label: 'Select all', icon: icons.BoxSelect, keys: 'Ctrl+A', run };
}

export function variableCommands(actions: GraphActions, at: Point, name: string): MenuItem[] {
  const add = (type: string) => () => actions.add(at, { type, name });
  return [
    { label: `Get ${name}`, icon: icons.ArrowRightFromLine, run: add('get') },
    { label: `Set ${name}`, icon: icons.ArrowRightToLine, run: add('set') },
  ];
}
