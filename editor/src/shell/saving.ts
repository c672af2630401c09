// Saving, and the question that comes first when a file has changed on disk.
import { CHANGED_ON_DISK, REACHES_OTHERS, RequestError } from '../server/connection';
import { edit } from '../server/queries';
import type { File, ProjectFile } from '../server/types';
import { useSession } from '../state/session';
import { ask } from '../ui/dialogs';

const MOST_LISTED = 20;

type Conflict = Pick<ProjectFile, 'path' | 'missing'>;

/** The answers are to take what the disk has, and to write over it. */
function question({ path, missing }: Conflict) {
  if (missing) {
    return {
      title: `${path} was deleted or moved on disk`,
      text: 'The editor has the only copy with your edits. Dropping it can be undone.',
      answers: ['Drop the file', 'Save it again'],
    };
  }
  if (useSession.getState().project?.removed.includes(path)) {
    return {
      title: `${path} changed on disk`,
      text: 'You undid the making of this file, so saving would remove it and those changes.',
      answers: ['Keep the file', 'Remove it'],
    };
  }
  return {
    title: `${path} changed on disk`,
    text:
      'You have unsaved edits to it. Taking the version on disk drops them, which can be undone. ' +
      'Overwriting loses what was changed on disk.',
    answers: ['Take the version on disk', 'Overwrite'],
  };
}

function listed(files: File[]) {
  const rest = files.length - MOST_LISTED;
  return files.slice(0, MOST_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** Asks first if other files would change too. Gives whether the edits were dropped. */
export async function discardEdits(file: File, drop = false, agreed = {}): Promise<boolean> {
  try {
    await edit('file.reload', { file, drop, ...agreed });
    return true;
  } catch (error) {
    if (!(error instanceof RequestError) || error.code !== REACHES_OTHERS) throw error;
    const { revert = [], discard = [] } = error.data;
    const text = [
      revert.length &&
        `Edits that it shares with ${listed(revert)} are taken back there too. Their other edits stay.`,
      discard.length &&
        `The unsaved edits to ${listed(discard)} cannot stay without it, so all of them are discarded.`,
      'This can be undone.',
    ];
    const title = `Discarding the edits to ${file} changes other files`;
    if (!(await ask(title, text.filter(Boolean).join(' '), ['Discard']))) return false;
    return discardEdits(file, drop, { revert, discard });
  }
}

/** Takes the disk's version at once, but leaves the writing to the caller. */
async function decide(conflict: Conflict) {
  const { title, text, answers } = question(conflict);
  const answer = await ask(title, text, answers);
  if (answer !== answers[0]) return answer && 'overwrite';
  return (await discardEdits(conflict.path, conflict.missing)) ? 'taken' : undefined;
}

export async function resolveConflict(conflict: Conflict) {
  if ((await decide(conflict)) === 'overwrite') await save(conflict.path, [conflict.path]);
}

/** Saves one file with those that it needs, or all. */
export async function save(file?: File, overwrite: File[] = []) {
  try {
    await edit('project.save', { file, overwrite });
  } catch (error) {
    if (!(error instanceof RequestError) || error.code !== CHANGED_ON_DISK) throw error;
    const { files = [], missing = [] } = error.data;
    for (const path of files) {
      const decision = await decide({ path, missing: missing.includes(path) });
      if (!decision || (decision === 'taken' && path === file)) return;
      // Taking one version may have settled the other conflicts, so the server is asked again.
      if (decision === 'taken') break;
      overwrite = [...overwrite, path];
    }
    await save(file, overwrite);
  }
}
