// Runs a menu's items by their keys, so that each command is written once.
import type { KeyboardEvent as ReactKeyboardEvent } from 'react';
import type { MenuItem } from './menu';
import { hasOverlay } from './overlays';
import { toast } from './toasts';

type AnyKeyEvent = KeyboardEvent | ReactKeyboardEvent;

const KEY_NAMES = new Map([
  [' ', 'Space'],
  ['Backspace', 'Delete'],
]);

export function isTyping(target: EventTarget | null) {
  return target instanceof Element && target.matches('input:not([type=checkbox]), textarea');
}

/** As menus write it: "Ctrl+Shift+Z". A Mac's Command key counts as Ctrl. */
export function keysOf({ key, ctrlKey, metaKey, altKey, shiftKey }: AnyKeyEvent) {
  const name = KEY_NAMES.get(key) ?? (key.length === 1 ? key.toUpperCase() : key);
  const held = [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift'];
  return [...held, name].filter(Boolean).join('+');
}

/** A field that holds no draft has nothing of its own to undo. */
function isForTheField(event: AnyKeyEvent) {
  const isClean = event.target instanceof Element && event.target.matches('[data-clean=true]');
  return isTyping(event.target) && !(isClean && /^Ctrl\+(Shift\+)?[YZP]$/.test(keysOf(event)));
}

export function runShortcut(event: AnyKeyEvent, items: MenuItem[]) {
  if (event.defaultPrevented || hasOverlay() || isForTheField(event)) return;
  const item = items.find(({ keys }) => keys === keysOf(event));
  if (!item) return;
  event.preventDefault();
  if (!item.disabled) item.run();
  else if (item.whyDisabled) toast(item.whyDisabled);
}
