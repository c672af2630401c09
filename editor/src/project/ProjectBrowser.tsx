// The project's files, by folder.
import * as icons from 'lucide-react';
import { useMemo, useState, type MouseEvent } from 'react';
import { draggable } from '../common/dragging';
import { baseName, FILE_ICONS, folderOf } from '../common/looks';
import { addObject } from '../common/objectCommands';
import { play } from '../play/commands';
import { edit } from '../server/queries';
import type { Project, ProjectFile } from '../server/types';
import { discardEdits, resolveConflict, save } from '../shell/saving';
import { activeTab, openFile, toggled, useWorkspace } from '../state/workspace';
import { Hint, IconButton, matches, Panel, SearchBox } from '../ui/controls';
import { askName } from '../ui/dialogs';
import { showMenu, type MenuItem } from '../ui/menu';
import { atPointer, below } from '../ui/Modal';
import { VirtualList } from '../ui/VirtualList';
import { createCommands } from './create';
import { fateOnDisk, FileMark } from './FileMark';
import { createVariant } from './imported';

function newCommands(folder: string): MenuItem[] {
  const submit = (name: string) => edit('tags.add', { name });
  const run = () => askName({ title: 'New tag', action: 'Declare', submit });
  return [...createCommands(folder), { label: 'New tag…', icon: icons.Tag, run }];
}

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
  return [
    [open, ...(kind === 'prefab' ? [place, variant, playIt] : kind === 'scene' ? [playIt] : [])],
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
      {...(file.kind === 'prefab' && draggable({ prefab: file.class }))}
      onDoubleClick={() => openFile(file.path)}
      onKeyDown={(event) => event.key === 'Enter' && openFile(file.path)}
      onContextMenu={(event) => onMenu(event, ...fileCommands(file), newCommands(folder))}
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
      onContextMenu={(event) => onMenu(event, newCommands(folder))}
    >
      {closed.includes(folder) ? <icons.Folder /> : <icons.FolderOpen />}
      <span className="grow">{folder}</span>
    </button>
  );
  const tools = (
    <>
      <SearchBox label="Search files" value={search} onChange={setSearch} />
      <IconButton
        icon={icons.Plus}
        label="New file"
        onClick={(event) => void showMenu(below(event), newCommands(''))}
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
        onContextMenu={(event) => onMenu(event, newCommands(''))}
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
