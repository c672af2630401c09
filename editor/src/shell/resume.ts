// Going on with a new run of the server. Its address differs, so the browser's storage does not
// reach there: the open tabs and the outbox travel in the address's fragment.
import { isTypedEdit } from '../server/connection';
import { useOutbox, type HeldEdit } from '../server/outbox';
import { edit } from '../server/queries';
import type { Project } from '../server/types';
import { useWorkspace } from '../state/workspace';
import { guardUnload } from './unsaved';

interface Carried {
  project: string;
  workspace: ReturnType<typeof useWorkspace.getState>;
  held: HeldEdit[];
}

const EDITOR_ADDRESS = /^http:\/\/(127\.0\.0\.1|localhost):\d+\/\?token=\w+$/;

export function resumeAt(address: string, project: Project) {
  if (!EDITOR_ADDRESS.test(address)) {
    throw new Error('Paste the whole address that the editor printed, token included.');
  }
  const carried: Carried = {
    project: project.name,
    workspace: useWorkspace.getState(),
    held: useOutbox.getState(),
  };
  removeEventListener('beforeunload', guardUnload);
  open(`${address}#${encodeURIComponent(JSON.stringify(carried))}`, '_self');
}

function readCarried() {
  try {
    return JSON.parse(decodeURIComponent(location.hash.slice(1))) as Carried;
  } catch {
    return undefined;
  }
}

/** Call it once the project is known. */
export function takeCarried(project: Project) {
  const carried = readCarried();
  if (!carried) return;
  history.replaceState(null, '', location.search);
  if (carried.project !== project.name) return;
  useWorkspace.setState(carried.workspace);
  for (const { method, params } of carried.held) {
    if (isTypedEdit(method, params)) void edit(method, params);
  }
}
