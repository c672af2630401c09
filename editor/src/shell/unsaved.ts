// What is not on disk yet, and keeping the page from closing on what only it holds.
import { useOutbox } from '../server/outbox';
import type { Project } from '../server/types';
import { useSession } from '../state/session';
import { useWhere, useWorkspace } from '../state/workspace';
import { commitTyping, useDraftCount } from '../ui/fields';

/** A file counts from the first letter typed into it. */
export function useUnsavedFiles(project: Project) {
  const active = useWorkspace((workspace) => workspace.active ?? '');
  const where = useWhere(active);
  const isTyping = useDraftCount() > 0 && 'file' in where;
  const held = useOutbox().flatMap(({ params }) => ('file' in params ? (params.file ?? []) : []));
  const edited = project.files.filter((file) => file.unsaved).map(({ path }) => path);
  return [...new Set([...edited, ...project.removed, ...held, ...(isTyping ? [active] : [])])];
}

/** The server has all else, so it takes a lost connection for closing the page to lose anything. */
export function guardUnload(event: BeforeUnloadEvent) {
  const isStranded = useDraftCount.getState() > 0 && useSession.getState().connection === 'lost';
  commitTyping();
  if (isStranded || useOutbox.getState().length) event.preventDefault();
}
