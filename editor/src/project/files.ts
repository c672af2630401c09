// Renaming, moving and deleting files and folders.
import * as icons from 'lucide-react';
import { baseName, folderOf } from '../common/looks';
import { askNewName } from '../members/names';
import { showUses } from '../members/uses';
import { call } from '../server/connection';
import { edit } from '../server/queries';
import type { File, ProjectFile } from '../server/types';
import { useSession } from '../state/session';
import { ask, askName } from '../ui/dialogs';
import type { MenuItem } from '../ui/menu';

const MOST_NAMED = 8;

export const joinPath = (folder: string, name: string) =>
  [folder.replaceAll('\\', '/').replace(/\/+$/, ''), name].filter(Boolean).join('/');

const extensionOf = (path: File) => path.slice(path.lastIndexOf('.'));
export const stemOf = (path: File) => baseName(path).replace(/\.[^.]*$/, '');

export const moveFile = (file: File, folder: string) =>
  edit('file.move', { moves: [{ file, to: joinPath(folder, baseName(file)) }] });

function renameFile(file: File) {
  const extension = extensionOf(file);
  function submit(name: string) {
    const to = joinPath(folderOf(file), name.endsWith(extension) ? name : name + extension);
    return edit('file.move', { moves: [{ file, to }] });
  }
  return askName({
    title: `Rename ${baseName(file)}`,
    action: 'Rename',
    name: stemOf(file),
    submit,
  });
}

async function deleteFiles(title: string, files: File[]) {
  const { users } = await call('file.users', { files });
  const more = users.length > MOST_NAMED ? ` and ${users.length - MOST_NAMED} more` : '';
  const text = users.length
    ? `It is still used in ${users.slice(0, MOST_NAMED).join(', ')}${more}.`
    : 'No other file uses it.';
  if (
    await ask(title, `${text} It leaves the disk at the next save, and Undo brings it back.`, [
      'Delete',
    ])
  ) {
    await edit('file.delete', { files });
  }
}

/** A class's name, or else the file's. */
const declaredName = ({ path, name }: ProjectFile) => name ?? baseName(path);

export function organiseCommands(file: ProjectFile): MenuItem[] {
  const { path, name, kind } = file;
  if (kind === 'project') return [];
  const member = { kind: 'file', name: declaredName(file) } as const;
  const move = () =>
    askName({
      title: `Move ${baseName(path)}`,
      action: 'Move',
      label: 'Folder',
      name: folderOf(path),
      submit: (folder) => moveFile(path, folder),
    });
  return [
    { label: 'Find uses', icon: icons.Search, run: () => showUses(path, member) },
    {
      label: 'Rename…',
      icon: icons.Pencil,
      keys: 'F2',
      run: () => (name ? askNewName(path, member) : renameFile(path)),
    },
    ...(name
      ? [{ label: 'Rename only the file…', icon: icons.FilePen, run: () => renameFile(path) }]
      : []),
    { label: 'Move…', icon: icons.FolderInput, run: move },
    {
      label: 'Delete…',
      icon: icons.Trash2,
      keys: 'Delete',
      run: () => deleteFiles(`Delete ${path}?`, [path]),
    },
  ];
}

/** A move takes all that is in it. A deletion is only of the project's own files. */
export function folderCommands(folder: string): MenuItem[] {
  const all = useSession.getState().project?.files ?? [];
  const files = all.map(({ path }) => path).filter((path) => path.startsWith(`${folder}/`));
  const submit = (to: string) => edit('folder.move', { folder, to: joinPath(to, '') });
  const move = () =>
    askName({ title: `Move ${folder}`, action: 'Move', label: 'Folder', name: folder, submit });
  const remove = () =>
    deleteFiles(
      `Delete the ${files.length === 1 ? 'file' : `${files.length} files`} in ${folder}?`,
      files,
    );
  return [
    { label: 'Rename or move folder…', icon: icons.FolderInput, run: move },
    { label: 'Delete its files…', icon: icons.Trash2, run: remove },
  ];
}
