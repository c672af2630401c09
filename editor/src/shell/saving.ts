// Saving, and the question that comes first when a file has changed on disk.
import { CHANGED_ON_DISK, RequestError } from '../server/connection';
import { edit } from '../server/queries';
import type { File } from '../server/types';
import { ask } from '../ui/dialogs';

/** Gives false if the user leaves it undecided. */
export async function resolveConflict(file: File) {
  const answer = await ask(
    `${file} changed on disk`,
    'You have unsaved edits to it. Taking the version on disk drops them, which can be undone. ' +
      'Overwriting loses what was changed on disk.',
    ['Take the version on disk', 'Overwrite'],
  );
  if (answer === 'Overwrite') await edit('project.save', { file, overwrite: true });
  else if (answer) await edit('file.reload', { file });
  return answer !== undefined;
}

/** Saves one file, or all. */
export async function save(file?: File) {
  try {
    await edit('project.save', { file });
  } catch (error) {
    if (!(error instanceof RequestError) || error.code !== CHANGED_ON_DISK) throw error;
    for (const changed of error.files) if (!(await resolveConflict(changed))) return;
    await save(file);
  }
}
