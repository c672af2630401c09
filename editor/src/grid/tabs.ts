// A grid's tab stands for a class, and not for a file. No file's path starts with a colon.
import { openFile } from '../state/workspace';

export const openGrid = (className: string) => openFile(`:${className}`, { view: 'grid' });

/** The class that the tab shows a grid of, if it does. */
export const gridClassOf = (tab: string | null) =>
  tab?.startsWith(':') ? tab.slice(1) : undefined;
