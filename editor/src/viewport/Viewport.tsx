// The 3D view of a scene or prefab, with its tools.
import { Axis3d, Magnet, Move, RotateCw, Scaling } from 'lucide-react';
import { useCallback, useEffect, useRef, useState, type MouseEvent } from 'react';
import { create } from 'zustand';
import { dropTarget } from '../common/dragging';
import { addObject, selectionCommands } from '../common/objectCommands';
import { usePlayInput } from '../play/input';
import { edit } from '../server/queries';
import { changeTab, select, useWhere, type Tab } from '../state/workspace';
import { CommandButton, Hint } from '../ui/controls';
import { atPointer, type Point } from '../ui/Modal';
import { runShortcut } from '../ui/shortcuts';
import { messageOf } from '../ui/toasts';
import { frameSelection, framing } from './framing';
import type { GizmoSettings } from './Gizmo';
import { Stage } from './Stage';
import { useActors } from './useActors';

const CLICK_PIXELS = 4;
const useSettings = create<GizmoSettings>(() => ({ mode: 'translate', local: false, snap: false }));

function useTools() {
  const { mode, local, snap } = useSettings();
  const tool = (pressed: boolean, change: Partial<GizmoSettings>) => ({
    pressed,
    run: () => useSettings.setState(change),
  });
  const modeTool = (own: GizmoSettings['mode']) => tool(mode === own, { mode: own });
  return [
    { label: 'Move', icon: Move, keys: 'W', ...modeTool('translate') },
    { label: 'Rotate', icon: RotateCw, keys: 'E', ...modeTool('rotate') },
    { label: 'Scale', icon: Scaling, keys: 'R', ...modeTool('scale') },
    { label: 'Local axes', icon: Axis3d, keys: 'X', ...tool(local, { local: !local }) },
    { label: 'Snap', icon: Magnet, keys: 'S', ...tool(snap, { snap: !snap }) },
    { ...frameSelection, pressed: undefined },
  ];
}

function useStage() {
  const [{ stage, failure }, setMade] = useState<{ stage?: Stage; failure?: string }>({});
  const mount = useCallback((holder: HTMLDivElement) => {
    try {
      const made = new Stage(holder);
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
  return { stage, failure, mount };
}

export default function Viewport({ tab }: { tab: Tab }) {
  const { file, selection } = tab;
  const where = useWhere(file);
  const { stage, failure, mount } = useStage();
  const { actors, error, hidden } = useActors(where, selection);
  const gameKeys = usePlayInput(stage, 'live' in where);
  const isCut = actors?.some(({ shapes }) =>
    shapes.some((it) => it.kind === 'solids' && it.is_cut),
  );
  const settings = useSettings();
  const tools = useTools();

  useEffect(() => {
    stage?.show(file, actors, selection);
  }, [stage, file, actors, selection]);

  useEffect(() => {
    stage?.gizmo.configure(settings, (placements, gesture) =>
      edit('view.place', { ...where, tool: settings.mode, placements, gesture }),
    );
  }, [stage, settings, where]);

  const pressed = useRef<Point>(null);
  function onClick(event: MouseEvent) {
    const start = pressed.current;
    if (!start || Math.hypot(start.x - event.clientX, start.y - event.clientY) > CLICK_PIXELS)
      return;
    const actor = stage?.actorAt(event);
    const adds = event.ctrlKey || event.metaKey || event.shiftKey;
    // A click takes the whole instance, and a double click the part itself.
    if (actor) select(tab, event.detail > 1 ? actor.address : actor.owner, adds);
    else if (!adds && !stage?.gizmo.axis) changeTab(file, { selection: [] });
  }

  const onDrop = dropTarget('prefab', (prefab, event) => {
    event.currentTarget.parentElement?.focus();
    const position = stage?.groundAt(event).map((part) => Number(part.toFixed(2)));
    return addObject(file, prefab, '.', position?.join(' '));
  });
  return (
    <div
      role="region"
      aria-label="Viewport"
      className="viewport"
      tabIndex={0}
      onKeyDown={(event) => runShortcut(event, [...tools, ...selectionCommands(tab, where)])}
    >
      <div
        ref={mount}
        className="stage"
        {...('file' in where && onDrop)}
        onPointerDown={(event) => (pressed.current = atPointer(event))}
        onClick={onClick}
      />
      <div className="floating-tools">
        {tools.map(({ pressed: isOn, ...command }) => (
          <CommandButton key={command.label} command={command} aria-pressed={isOn}>
            {command.label}
          </CommandButton>
        ))}
      </div>
      {(failure ?? error) && <Hint>{failure ?? error}</Hint>}
      <p className="footnote">
        {hidden > 0
          ? `${hidden.toLocaleString('en')} more actors are drawn only when selected`
          : isCut
            ? 'A very large shape is drawn only in part'
            : gameKeys || 'Drag to orbit · right-drag to pan · wheel to zoom'}
      </p>
    </div>
  );
}
