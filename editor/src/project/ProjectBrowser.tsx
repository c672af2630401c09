// The project's files, by folder.
import * as icons from 'lucide-react';
import { useMemo, useState, type MouseEvent } from 'react';
import { chooseClass } from '../common/choosers';
import { draggable, dropTarget } from '../common/dragging';
import { baseName, FILE_ICONS, folderOf } from '../common/looks';
import { addObject } from '../common/objectCommands';
import { openGrid } from '../grid/tabs';
import { play } from '../play/commands';
import { edit } from '../server/queries';
import type { Project, ProjectFile } from '../server/types';
import { discardEdits, resolveConflict, save } from '../shell/saving';
import { activeTab, openFile, toggled, useWorkspace } from '../state/workspace';
import { Hint, IconButton, matches, Panel, SearchBox } from '../ui/controls';
import { askName } from '../ui/dialogs';
import { showMenu, type MenuItem } from '../ui/menu';
import { atPointer, below } from '../ui/Modal';
import { runShortcut } from '../ui/shortcuts';
import { VirtualList } from '../ui/VirtualList';
import { createCommands, createDataCommands } from './create';
import { fateOnDisk, FileMark } from './FileMark';
import { folderCommands, moveFile, organiseCommands } from './files';
import { importFile } from './ImportDialog';
import { createVariant } from './imported';

function newCommands(folder: string): MenuItem[][] {
  const submit = (name: string) => edit('tags.add', { name });
  const run = () => askName({ title: 'New tag', action: 'Declare', submit });
  return [
    createCommands(folder),
    [...createDataCommands(folder), { label: 'New tag…', icon: icons.Tag, run }],
    [{ label: 'Import…', icon: icons.Import, run: () => importFile(folder) }],
  ];
}

async function chooseGrid(event: MouseEvent) {
  const base = await chooseClass(below(event), 'A grid of the prefabs that extend', {
    purpose: 'extend',
  });
  if (base) openGrid(base);
}

/** The list around a folder takes drops too, for the project's own folder. */
const takesFiles = (folder: string) =>
  dropTarget('file', (file, event) => {
    event.stopPropagation();
    return moveFile(file, folder);
  });

function fileCommands(file: ProjectFile): MenuItem[][] {
  const { path, kind, class: className = '', unsaved } = file;
  const into = activeTab()?.file ?? '';
  const open = { label: 'Open', icon: icons.FolderOpen, run: () => openFile(path) };
  const playIt = { label: 'Play', icon: icons.Play, run: () => play(path) };
  const place = {
    label: into ? `Place in ${baseName(into)}` : 'Place',
    icon: icons.MapPin,
    disabled: into === path || !/\.(scene|prefab)$/.test(into),
    run: () => addObject(into, className, '.'),
  };
  const variant = {
    label: 'Create variant…',
    icon: icons.PackagePlus,
    run: () => createVariant(file),
  };
  const grid = {
    label: 'Grid of its variants',
    icon: icons.Table2,
    run: () => openGrid(className),
  };
  return [
    [
      open,
      ...(file.is_data
        ? [variant, grid]
        : kind === 'prefab'
          ? [place, variant, grid, playIt]
          : kind === 'scene'
            ? [playIt]
            : []),
    ],
    organiseCommands(file),
    [
      { label: 'Save', icon: icons.Save, disabled: !unsaved, run: () => save(path) },
      {
        label: 'Discard unsaved edits',
        icon: icons.RotateCcw,
        disabled: !unsaved,
        run: () => (file.missing ? resolveConflict(file) : discardEdits(path)),
      },
    ],
  ];
}

function onMenu(event: MouseEvent, ...groups: MenuItem[][]) {
  event.preventDefault();
  event.stopPropagation();
  void showMenu(atPointer(event), ...groups);
}

function FileRow({ file }: { file: ProjectFile }) {
  const active = useWorkspace((workspace) => workspace.active === file.path);
  const Icon = FILE_ICONS[file.kind];
  const folder = folderOf(file.path);
  return (
    <div
      role="option"
      tabIndex={0}
      aria-label={file.path}
      aria-selected={active}
      className={folder ? 'row file indented' : 'row file'}
      {...draggable({
        file: file.path,
        prefab: file.kind === 'prefab' && !file.is_data ? file.class : undefined,
      })}
      {...takesFiles(folder)}
      onDoubleClick={() => openFile(file.path)}
      onKeyDown={(event) =>
        event.key === 'Enter' ? openFile(file.path) : runShortcut(event, organiseCommands(file))
      }
      onContextMenu={(event) => onMenu(event, ...fileCommands(file), createCommands(folder))}
    >
      <Icon className={file.kind} />
      <span className="grow">
        {baseName(file.path)} <FileMark file={file} />
      </span>
      <span className={file.conflict ? 'error' : 'detail'}>
        {file.conflict ? fateOnDisk(file) : file.extends}
      </span>
    </div>
  );
}

export function ProjectBrowser({ project }: { project: Project }) {
  const [search, setSearch] = useState('');
  const [closed, setClosed] = useState<string[]>([]);
  const rows = useMemo(() => {
    const found = project.files.filter((file) =>
      matches(`${file.path} ${file.class ?? ''}`, search),
    );
    return [...Map.groupBy(found, ({ path }) => folderOf(path))]
      .sort(([one], [other]) => one.localeCompare(other))
      .flatMap(([folder, files]) =>
        folder ? [folder, ...(closed.includes(folder) && !search ? [] : files)] : files,
      );
  }, [project.files, search, closed]);

  const folderRow = (folder: string) => (
    <button
      key={`${folder}/`}
      className="row"
      aria-expanded={!closed.includes(folder)}
      onClick={() => setClosed(toggled(closed, folder))}
      {...takesFiles(folder)}
      onContextMenu={(event) => onMenu(event, folderCommands(folder), ...newCommands(folder))}
    >
      {closed.includes(folder) ? <icons.Folder /> : <icons.FolderOpen />}
      <span className="grow">{folder}</span>
    </button>
  );
  const tools = (
    <>
      <SearchBox label="Search files" value={search} onChange={setSearch} />
      <IconButton icon={icons.Table2} label="Grid" onClick={(event) => void chooseGrid(event)} />
      <IconButton
        icon={icons.Plus}
        label="New file"
        onClick={(event) => void showMenu(below(event), ...newCommands(''))}
      >
        New
      </IconButton>
    </>
  );
  return (
    <Panel title="Project" tools={tools}>
      {!rows.length && <Hint>{search ? 'No file matches.' : 'The project has no files yet.'}</Hint>}
      <VirtualList
        role="listbox"
        count={rows.length}
        onContextMenu={(event) => onMenu(event, ...newCommands(''))}
        {...takesFiles('')}
      >
        {(first, end) =>
          rows
            .slice(first, end)
            .map((row) =>
              typeof row === 'string' ? folderRow(row) : <FileRow key={row.path} file={row} />,
            )
        }
      </VirtualList>
    </Panel>
  );
}
