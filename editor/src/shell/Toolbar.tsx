// The bar at the top, and the shortcuts that work everywhere.
import { Maximize2, Minimize2, Redo2, Save, Undo2 } from 'lucide-react';
import { useEffect, type MouseEvent } from 'react';
import { gridClassOf } from '../grid/tabs';
import { usePlayCommands } from '../play/commands';
import { WorldChoice } from '../play/Network';
import { edit } from '../server/queries';
import type { Project } from '../server/types';
import { findFile, useSession } from '../state/session';
import { openFile, useWorkspace } from '../state/workspace';
import { CommandButton } from '../ui/controls';
import { formAccepted } from '../ui/dialogs';
import { commitTyping } from '../ui/fields';
import type { MenuItem } from '../ui/menu';
import { hasOverlay } from '../ui/overlays';
import { keysOf, runShortcut } from '../ui/shortcuts';
import { save } from './saving';
import { useUnsavedFiles } from './unsaved';

/** Shows the file that changed, so that nothing is undone out of sight. */
async function travel(method: 'project.undo' | 'project.redo') {
  const { file } = await edit(method, { since_play: true });
  const changed = findFile(useSession.getState().project, file);
  const isInSight = changed?.kind === 'prefab' && gridClassOf(useWorkspace.getState().active);
  if (changed && !isInSight) openFile(changed.path);
}

/** The edit that the user has just made may still be in a field, or in a dialog that is closing. */
async function saveOnceEdited() {
  if (hasOverlay() && !(await formAccepted())) return;
  commitTyping();
  await save();
}

function useGlobalKeys(commands: MenuItem[]) {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      runShortcut(event, commands);
      if (keysOf(event) !== 'Ctrl+S') return;
      event.preventDefault();
      void saveOnceEdited();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [commands]);
}

function SaveStatus({ project }: { project: Project }) {
  const unsaved = useUnsavedFiles(project);
  const isLost = useSession(({ connection }) => connection === 'lost');
  const count = unsaved.length;
  useEffect(() => {
    document.title = `${count ? '● ' : ''}${project.name} – Troupe`;
  }, [count, project.name]);
  const names = unsaved.map((path) =>
    project.removed.includes(path) ? `${path}, to remove` : path,
  );
  return (
    <span
      role="status"
      title={names.join('\n')}
      className={isLost ? 'error' : count ? 'warning' : 'detail'}
    >
      {isLost ? 'Not connected' : count ? `${count} unsaved` : 'All saved'}
    </span>
  );
}

function PlayStatus() {
  const { state, frame, time, breakpoint } = useSession(({ play }) => play);
  if (state === 'stopped') return null;
  const doing = breakpoint ? 'At a breakpoint' : state === 'paused' ? 'Paused' : 'Playing';
  return (
    <span role="timer" className="play-status">
      {doing} · frame {frame} · {time.toFixed(1)} s
    </span>
  );
}

/** After a click on Play, Space and Enter are meant for the game, and must not press Pause. */
function releaseFocus({ detail: clicks, currentTarget }: MouseEvent) {
  if (clicks) currentTarget.querySelector<HTMLElement>(':focus')?.blur();
}

export function Toolbar({ project }: { project: Project }) {
  const playCommands = usePlayCommands();
  const saveAll = { label: 'Save all', icon: Save, keys: 'Ctrl+S', run: save };
  const undo = {
    label: `Undo ${project.undo ?? ''}`,
    icon: Undo2,
    keys: 'Ctrl+Z',
    disabled: project.undo === null,
    run: () => travel('project.undo'),
  };
  const redo = {
    label: `Redo ${project.redo ?? ''}`,
    icon: Redo2,
    keys: 'Ctrl+Y',
    disabled: project.redo === null,
    run: () => travel('project.redo'),
  };
  const maximised = useWorkspace((workspace) => workspace.maximised);
  const maximise = {
    label: maximised ? 'Show the panels' : 'Hide the panels',
    icon: maximised ? Minimize2 : Maximize2,
    keys: 'Shift+Space',
    run: () => useWorkspace.setState({ maximised: !maximised }),
  };
  useGlobalKeys([maximise, undo, redo, { ...redo, keys: 'Ctrl+Shift+Z' }, ...playCommands]);

  return (
    <header className="toolbar">
      <div>
        <img src="icon.svg" alt="Troupe" width={20} />
        <h1>{project.name}</h1>
        <CommandButton command={saveAll}>Save</CommandButton>
        <CommandButton command={undo} />
        <CommandButton command={redo} />
        <SaveStatus project={project} />
      </div>
      <div className="play-controls" onClick={releaseFocus}>
        {playCommands.map((command, index) => (
          <CommandButton key={index} command={command}>
            {index === 0 && command.label}
          </CommandButton>
        ))}
      </div>
      <div>
        <WorldChoice />
        <PlayStatus />
        <a href="licenses.txt" target="_blank">
          Licences
        </a>
        <CommandButton command={maximise} />
      </div>
    </header>
  );
}
