// Play, pause, step and stop.
import { Pause, Play, Square, StepForward } from 'lucide-react';
import { baseName } from '../common/looks';
import { call } from '../server/connection';
import type { File } from '../server/types';
import { findFile, useSession } from '../state/session';
import { activeTab, openFile, useWorkspace } from '../state/workspace';
import type { MenuItem } from '../ui/menu';
import { networkSettings, useClientCount } from './Network';

export async function play(file?: File) {
  useSession.setState({ output: [] });
  // If it is refused, the problems say why.
  useWorkspace.setState({ console: 'Problems' });
  const { worlds } = await call('play.start', { file, ...networkSettings() });
  useWorkspace.setState({ console: worlds ? 'Network' : 'Output' });
  // Whoever has a graph in front of them wants to watch it run.
  if (file && activeTab()?.view !== 'graph') openFile(file, { view: 'viewport' });
}

/** The scene that was looked at last, else the project's first, else the prefab that is open. */
function usePlayTarget() {
  const project = useSession((session) => session.project);
  const { lastScene, active } = useWorkspace();
  if (project?.in_game) return undefined;
  return [lastScene, project?.start ?? null, active]
    .map((path) => findFile(project, path))
    .find((file) => file?.kind === 'scene' || file?.kind === 'prefab')?.path;
}

export function usePlayCommands(): MenuItem[] {
  const state = useSession((session) => session.play.state);
  const target = usePlayTarget();
  const inGame = useSession(({ project }) => project?.in_game);
  const clients = useClientCount();
  const company = clients ? ` with ${clients} ${clients > 1 ? 'clients' : 'client'}` : '';
  const disabled = state === 'stopped';
  const first = {
    stopped: {
      label: target ? `Play ${baseName(target)}${company}` : 'Play',
      icon: Play,
      run: () => play(target),
    },
    playing: { label: 'Pause', icon: Pause, run: () => call('play.pause', {}) },
    paused: { label: 'Resume', icon: Play, run: () => call('play.resume', {}) },
  }[state];
  return [
    { ...first, keys: 'Ctrl+P' },
    { label: 'Step', icon: StepForward, keys: 'F10', disabled, run: () => call('play.step', {}) },
    {
      label: 'Stop',
      icon: Square,
      keys: 'Escape',
      disabled: disabled || inGame,
      run: () => call('play.stop', {}),
    },
  ];
}
