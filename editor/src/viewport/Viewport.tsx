// The view of a scene or prefab, with its tools.
import {
  ArrowDown,
  ArrowLeft,
  Axis3d,
  Box,
  BoxSelect,
  Magnet,
  Move,
  RotateCw,
  Scaling,
  Shapes,
  Square,
  Tag,
} from 'lucide-react';
import { useCallback, useEffect, useState } from 'react';
import { create } from 'zustand';
import { dropTarget } from '../common/dragging';
import { addObject, selectionCommands } from '../common/objectCommands';
import { usePlayInput } from '../play/input';
import { edit } from '../server/queries';
import type { Placement, Tool, Where } from '../server/types';
import { keepUnchanged } from '../server/unchanged';
import { changeTab, useWhere, type Tab } from '../state/workspace';
import { CommandButton, Hint } from '../ui/controls';
import type { MenuItem } from '../ui/menu';
import { runShortcut } from '../ui/shortcuts';
import { messageOf } from '../ui/toasts';
import { frameSelection, framing } from './framing';
import type { GizmoSettings, Placing } from './Gizmo';
import { VIEWS } from './Navigation';
import { Stage, type StageStatus } from './Stage';
import { useActors } from './useActors';
import { useSelecting } from './useSelecting';

type Settings = GizmoSettings & { names: boolean; shapes: boolean };
type ToolItem = MenuItem & { pressed?: boolean };

const VIEW_ICONS = { Perspective: Box, Top: ArrowDown, Front: Square, Side: ArrowLeft };
const MOST_OPEN_NOTES = 3;
const useSettings = create<Settings>(() => ({
  mode: 'translate',
  local: false,
  snap: false,
  names: true,
  shapes: true,
}));

function useTools() {
  const { mode, local, snap, names, shapes } = useSettings();
  const tool = (pressed: boolean, change: Partial<Settings>) => ({
    pressed,
    run: () => useSettings.setState(change),
  });
  const modeTool = (own: Tool) => tool(mode === own, { mode: own });
  return {
    modes: [
      { label: 'Move', icon: Move, keys: 'W', ...modeTool('translate') },
      { label: 'Rotate', icon: RotateCw, keys: 'E', ...modeTool('rotate') },
      { label: 'Scale', icon: Scaling, keys: 'R', ...modeTool('scale') },
    ],
    options: [
      { label: 'Local axes', icon: Axis3d, keys: 'X', ...tool(local, { local: !local }) },
      { label: 'Snap', icon: Magnet, keys: 'S', ...tool(snap, { snap: !snap }) },
      frameSelection,
    ],
    overlays: [
      { label: 'Names', icon: Tag, ...tool(names, { names: !names }) },
      { label: 'Shapes', icon: Shapes, ...tool(shapes, { shapes: !shapes }) },
    ],
  };
}

function useStage() {
  const [{ stage, failure }, setMade] = useState<{ stage?: Stage; failure?: string }>({});
  const [status, setStatus] = useState<StageStatus>({
    view: 'Perspective',
    notes: [],
    isLoading: true,
  });
  const mount = useCallback((holder: HTMLDivElement) => {
    try {
      const made = new Stage(holder, (now) => setStatus((old) => keepUnchanged(old, now)));
      const frame = () => made.frame(true);
      framing.addEventListener('frame', frame);
      setMade({ stage: made });
      return () => {
        framing.removeEventListener('frame', frame);
        made.dispose();
      };
    } catch (error) {
      setMade({ failure: `The viewport needs WebGL 2. ${messageOf(error)}` });
    }
  }, []);
  return { stage, failure, status, mount };
}

function placingIn(where: Where, tool: Tool): Placing {
  const place = (placements: Placement[], gesture: string) =>
    edit('view.place', { ...where, tool, placements, gesture });
  return {
    place,
    cancel: 'live' in where ? place : (_, gesture) => edit('view.cancel', { gesture }),
  };
}

/** The modes' keys work wherever the focus is. Escape ends a drag before it can stop the game. */
function useWindowKeys(modes: MenuItem[], cancelDrag: () => boolean) {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => runShortcut(event, modes);
    const onEscape = (event: KeyboardEvent) => {
      if (event.key === 'Escape' && cancelDrag()) event.preventDefault();
    };
    addEventListener('keydown', onKey);
    addEventListener('keydown', onEscape, { capture: true });
    return () => {
      removeEventListener('keydown', onKey);
      removeEventListener('keydown', onEscape, { capture: true });
    };
  });
}

const buttonsOf = (tools: ToolItem[]) =>
  tools.map(({ pressed, ...command }) => (
    <CommandButton key={command.label} command={command} aria-pressed={pressed}>
      {command.label}
    </CommandButton>
  ));

function FileNotes({ notes }: { notes: string[] }) {
  if (!notes.length) return;
  return (
    <details className="file-notes" open={notes.length <= MOST_OPEN_NOTES}>
      <summary>
        Not all is drawn as it is: {notes.length === 1 ? 'one reason' : `${notes.length} reasons`}
      </summary>
      {notes.map((note) => (
        <p key={note}>{note}.</p>
      ))}
    </details>
  );
}

export default function Viewport({ tab }: { tab: Tab }) {
  const { file } = tab;
  const where = useWhere(file);
  const { stage, failure, status, mount } = useStage();
  const error = useActors(stage, tab, where);
  const selecting = useSelecting(stage, tab);
  const gameKeys = usePlayInput(stage, 'live' in where);
  const settings = useSettings();
  const { modes, options, overlays } = useTools();
  const views = VIEWS.map((view, index) => ({
    label: view,
    icon: VIEW_ICONS[view],
    keys: String(index + 1),
    pressed: view === status.view,
    run: () => stage?.turnTo(view),
  }));
  const selectAll = {
    label: 'Select all',
    icon: BoxSelect,
    keys: 'Ctrl+A',
    run: () => changeTab(file, { selection: stage?.owners() ?? [] }),
  };

  useEffect(() => {
    stage?.configure(settings);
    stage?.gizmo.configure(settings, placingIn(where, settings.mode));
  }, [stage, settings, where]);

  useWindowKeys(modes, () => {
    const isDragging = stage?.gizmo.dragging ?? false;
    if (isDragging) void stage?.gizmo.cancel();
    selecting.cancel();
    return isDragging || selecting.box !== undefined;
  });

  const onDrop = dropTarget('prefab', (prefab, event) => {
    event.currentTarget.parentElement?.focus();
    const position = stage?.groundAt(event).map((part) => Number(part.toFixed(2)));
    return addObject(file, prefab, '.', position?.join(' '));
  });
  const commands = [...options, ...views, selectAll, ...selectionCommands(tab, where)];
  return (
    <div
      role="region"
      aria-label="Viewport"
      aria-busy={status.isLoading && !failure && !error}
      className="viewport"
      tabIndex={0}
      onKeyDown={(event) => runShortcut(event, commands)}
    >
      <div ref={mount} className="stage" {...('file' in where && onDrop)} {...selecting.handlers} />
      {selecting.box && <div className="marquee" style={selecting.box} />}
      <div className="floating-tools">{buttonsOf([...modes, ...options])}</div>
      <div className="floating-tools views">{buttonsOf([...views, ...overlays])}</div>
      <FileNotes notes={status.notes} />
      {(failure ?? error) && <Hint>{failure ?? error}</Hint>}
      <p className="footnote">
        {gameKeys ||
          `Drag to select · right-drag to ${status.view === 'Perspective' ? 'orbit · middle-drag to pan' : 'pan'} · wheel to zoom`}
      </p>
    </div>
  );
}
