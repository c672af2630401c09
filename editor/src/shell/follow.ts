// Keeps the open tabs in step with what the server reports.
import { followRenamedClasses, gridClassOf } from '../grid/tabs';
import { followBreakpoints } from '../play/stopped';
import type { Project } from '../server/types';
import { useSession } from '../state/session';
import { closeTabs, GAME_TAB, moveTab, openFile, useWorkspace } from '../state/workspace';
import { takeCarried } from './resume';

function followProject(project: Project, isFirst: boolean) {
  const paths = new Set([GAME_TAB, ...project.files.map(({ path }) => path)]);
  if (isFirst) takeCarried(project);
  for (const { path, moved_from } of project.files) {
    if (moved_from !== undefined && !paths.has(moved_from)) moveTab(moved_from, path);
  }
  const { tabs } = useWorkspace.getState();
  const isGone = (file: string) => !paths.has(file) && !gridClassOf(file);
  if (tabs.some(({ file }) => isGone(file))) closeTabs(isGone);
  if (isFirst && !tabs.length) {
    const first =
      project.named ?? project.start ?? project.files.find(({ kind }) => kind === 'scene')?.path;
    if (project.in_game) openFile(GAME_TAB);
    else if (first && paths.has(first)) openFile(first);
  }
}

export function followServer() {
  useSession.subscribe(({ project, play }, before) => {
    if (project && project !== before.project) {
      if (before.project) followRenamedClasses(before.project, project);
      followProject(project, !before.project);
    }
    if (play !== before.play) followBreakpoints(play, before.play);
  });
}
