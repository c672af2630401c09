// An edit to an imported file would block its next import, so a variant is offered in its place.
import { folderOf } from '../common/looks';
import { RequestError } from '../server/connection';
import { edit } from '../server/queries';
import type { ProjectFile } from '../server/types';
import { findFile, useSession } from '../state/session';
import { ask } from '../ui/dialogs';
import { hasOverlay } from '../ui/overlays';
import { createFile } from './create';

export const createVariant = (file: ProjectFile) =>
  createFile({ kind: 'prefab', folder: folderOf(file.path), extends: file.class });

export const unlinkImport = ({ path }: ProjectFile) => edit('file.unlink_import', { file: path });

async function offerVariant(file: ProjectFile) {
  const answer = await ask(
    `${file.path} is imported`,
    'The edit was not made, since it would block the next import. A variant takes your edits and ' +
      'follows each import. An unlinked file can be edited, but no import replaces it.',
    ['Unlink from its source', 'Create variant…'],
  );
  if (answer === 'Create variant…') await createVariant(file);
  else if (answer) await unlinkImport(file);
}

/** Gives whether the error was such a refusal. */
export function answerImportRefusal(error: unknown) {
  const isRefusal = error instanceof RequestError && error.data.code === 'edited-by-hand';
  const file = isRefusal && findFile(useSession.getState().project, error.data.file ?? null);
  if (!file || !file.class) return false;
  // One drag is refused many times.
  if (!hasOverlay()) void offerVariant(file);
  return true;
}
