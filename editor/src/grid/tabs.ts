// A grid's tab stands for a class, and not for a file. No file's path starts with a colon.
import type { Project } from '../server/types';
import { moveTab, openFile, useWorkspace } from '../state/workspace';

export const openGrid = (className: string) => openFile(`:${className}`, { view: 'grid' });

/** The class that the tab shows a grid of, if it does. */
export const gridClassOf = (tab: string | null) =>
  tab?.startsWith(':') ? tab.slice(1) : undefined;

/** A renamed class is known again by its file, which may have moved along. */
export function followRenamedClasses(before: Project, { files }: Project) {
  for (const { file: tab } of useWorkspace.getState().tabs) {
    const name = gridClassOf(tab);
    const path = name && before.files.find((file) => file.class === name)?.path;
    if (!path) continue;
    const now =
      files.find((file) => file.path === path) ?? files.find((file) => file.moved_from === path);
    if (now?.class) moveTab(tab, `:${now.class}`);
  }
}
