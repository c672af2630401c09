// The pickers whose choices come from the server.
import { Ban, Ellipsis, Plus, Tag } from 'lucide-react';
import { call } from '../server/connection';
import type { ClassFilter } from '../server/methods';
import { edit, getProject } from '../server/queries';
import type { TypeFamily, Where } from '../server/types';
import type { Point } from '../ui/Modal';
import { among, pick, type Option } from '../ui/picker';
import { KIND_ICONS, objectLabel, typeColor } from './looks';

export const NONE: Option<string> = { value: '', label: 'None', icon: Ban };

/** Each item after its parent, with its depth. One whose parent is not among them is a root. */
function asTree<T extends { name: string; parent: string | null }>(items: T[]) {
  const names = new Set<string | null>(items.map(({ name }) => name));
  const children = Map.groupBy(items, ({ parent }) => (names.has(parent) ? parent : null));
  const tree: (T & { depth: number })[] = [];
  const below = (parent: string | null, depth: number) =>
    (children.get(parent) ?? []).map((item) => ({ ...item, depth })).reverse();
  const waiting = below(null, 0);
  for (let item; (item = waiting.pop());) {
    tree.push(item);
    for (const child of below(item.name, item.depth + 1)) waiting.push(child);
  }
  return tree;
}

export async function chooseClass(at: Point, title: string, filter: ClassFilter, current?: string) {
  const { classes } = await call('choices.classes', filter);
  const options = asTree(classes).map((choice) => ({
    value: choice.name,
    label: choice.name,
    detail: choice.abstract ? 'abstract' : (choice.file ?? undefined),
    icon: KIND_ICONS[choice.file && choice.kind === 'actor' ? 'prefab' : choice.kind],
    depth: choice.depth,
    current: choice.name === current,
  }));
  return pick(at, title, among(filter.purpose === 'value' ? [NONE, ...options] : options));
}

export function chooseObject(at: Point, where: Where, className: string, current: string) {
  return pick<string | undefined>(at, `Objects that are ${className}`, async (search) => {
    const { objects, total } = await call('choices.objects', {
      ...where,
      class: className,
      search,
    });
    const options = objects.map((object) => ({
      value: object.address,
      label: objectLabel(object),
      detail: `${object.class} · ${object.address}`,
      icon: KIND_ICONS.actor,
      current: object.address === current,
    }));
    const more = total - objects.length;
    const rest = { value: undefined, label: `Search to see ${more} more`, icon: Ellipsis };
    return [...(search ? [] : [NONE]), ...options, ...(more ? [rest] : [])];
  });
}

/** A name that the project lacks can be declared on the spot. */
export async function chooseTag(at: Point, current: string[], first: Option<string>[] = []) {
  const { tags } = await call('choices.tags', {});
  const held = new Set(current);
  const known = among([
    ...first,
    ...asTree(tags).map(({ name, comment, depth }) => ({
      value: name,
      label: name,
      detail: comment,
      icon: Tag,
      depth,
      current: held.has(name),
    })),
  ]);
  const isNew = (name: string) =>
    name !== '' && !tags.some((tag) => tag.name.toLowerCase() === name.toLowerCase());
  const chosen = await pick(at, 'Tags: choose one, or type a new name', async (search) => {
    const value = search.trim();
    const declare = { value, label: `Declare “${value}”`, icon: Plus };
    return [...(await known(search)), ...(isNew(value) ? [declare] : [])];
  });
  if (chosen && isNew(chosen)) await edit('tags.add', { name: chosen });
  return chosen;
}

export async function chooseScene(at: Point, current: string) {
  const { files } = await getProject();
  const options = files
    .filter(({ kind }) => kind === 'scene')
    .map(({ path }) => ({
      value: path,
      label: path,
      icon: KIND_ICONS.scene,
      current: path === current,
    }));
  return pick(at, 'Scenes', among([NONE, ...options]));
}

export async function chooseType(
  at: Point,
  current: string,
  first: Option<string>[] = [],
  family?: TypeFamily,
) {
  const { types } = await call('choices.types', { among: family });
  const options = types.map((type) => ({
    value: type,
    label: type,
    color: typeColor(type),
    current: type === current,
  }));
  return pick(at, 'Types', among([...first, ...options]));
}
