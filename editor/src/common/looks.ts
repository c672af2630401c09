// How files, objects, types and names look, wherever they are shown.
import * as icons from 'lucide-react';
import type { Named, Type } from '../server/types';

export const FILE_ICONS = {
  prefab: icons.Package,
  scene: icons.Clapperboard,
  interface: icons.Plug,
  tags: icons.Tags,
  struct: icons.Braces,
  enum: icons.ListOrdered,
  project: icons.Settings,
};

export const KIND_ICONS = {
  actor: icons.Box,
  component: icons.Puzzle,
  object: icons.Circle,
  interface: icons.Plug,
  prefab: icons.Package,
  scene: icons.Clapperboard,
};

export const SEVERITY_ICONS = {
  error: icons.CircleX,
  warning: icons.TriangleAlert,
  note: icons.Info,
};

// Close to Unreal's, which designers read without thinking.
const TYPE_COLORS = new Map([
  ['bool', '#e0524d'],
  ['int', '#2fd6b0'],
  ['float', '#9be84f'],
  ['string', '#f261d5'],
  ['enum', '#1fa187'],
  ['vec3', '#f7c93e'],
  ['quat', '#a0b4ff'],
  ['tag', '#f0914a'],
  ['tags', '#f0914a'],
  ['scene', '#5fc98a'],
  ['class', '#a674f5'],
  ['ref', '#35aef5'],
]);
const STRUCT_COLOR = '#5577e0';

/** An array has the colour of its items. */
export function typeColor(type: Type | string): string {
  if (typeof type !== 'string') {
    return type.item ? typeColor(type.item) : (TYPE_COLORS.get(type.kind) ?? typeColor(type.name));
  }
  return TYPE_COLORS.get(type.replace(/[:[].*/, '')) ?? STRUCT_COLOR;
}

/** "stats.max_armor" becomes "Stats › Max Armor". */
export function titleCase(name: string) {
  return name
    .replaceAll('_', ' ')
    .replaceAll('.', ' › ')
    .replace(/(^| )\p{Ll}/gu, (start) => start.toUpperCase());
}

export const folderOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const baseName = (path: string) => path.slice(path.lastIndexOf('/') + 1);

export function objectLabel({ name, address, class: className }: Named) {
  return name || (address === '.' ? className || 'Scene' : baseName(address));
}

/** Of names in a file that a property's type does not have. */
export const unknownText = (type: Type, names: string) =>
  `${names} is no ${(type.item ?? type).name} now, so it is not used.`;
