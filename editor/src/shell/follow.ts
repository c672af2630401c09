// Keeps the open tabs in step with what the server reports.
import { followBreakpoints } from '../play/stopped';
import type { Project } from '../server/types';
import { useSession } from '../state/session';
import { closeTabs, GAME_TAB, openFile, useWorkspace } from '../state/workspace';

// Problems lead to it, though it is not among the project's files.
const PROJECT_FILE = 'troupe.xml';

function followProject(project: Project, isFirst: boolean) {
  const paths = new Set([GAME_TAB, PROJECT_FILE, ...project.files.map(({ path }) => path)]);
  const { tabs } = useWorkspace.getState();
  if (tabs.some(({ file }) => !paths.has(file))) closeTabs((file) => !paths.has(file));
  if (isFirst && !tabs.length) {
    const first =
      project.named ?? project.start ?? project.files.find(({ kind }) => kind === 'scene')?.path;
    if (project.in_game) openFile(GAME_TAB);
    else if (first && paths.has(first)) openFile(first);
  }
  const unsaved = project.files.some((file) => file.unsaved);
  document.title = `${unsaved ? '● ' : ''}${project.name} – Troupe`;
}

export function followServer() {
  useSession.subscribe(({ project, play }, before) => {
    if (project && project !== before.project) followProject(project, !before.project);
    if (play !== before.play) followBreakpoints(play, before.play);
  });
}
