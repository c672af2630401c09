// What stands in the way of editing or saving the file in front.
import { createVariant, unlinkImport } from '../project/imported';
import { edit } from '../server/queries';
import type { ProjectFile } from '../server/types';
import { resolveConflict } from './saving';

export function FileBanner({ file }: { file: ProjectFile }) {
  if (file.conflict) {
    return (
      <p className="banner">
        <span className="words">
          This file {file.missing ? 'was deleted or moved' : 'changed'} on disk while you had
          unsaved edits.
        </span>
        <button className="button" onClick={() => void resolveConflict(file)}>
          Resolve…
        </button>
      </p>
    );
  }
  if (!file.imported) return null;
  return (
    <p className="banner calm">
      <span className="words">This file is imported, and its next import replaces it.</span>
      <button className="button" onClick={() => void edit('import.again', { file: file.path })}>
        Import again
      </button>
      {file.class && (
        <button className="button" onClick={() => void createVariant(file)}>
          Create variant…
        </button>
      )}
      <button className="button" onClick={() => void unlinkImport(file)}>
        Unlink from its source
      </button>
    </p>
  );
}
