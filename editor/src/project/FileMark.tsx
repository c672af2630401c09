// The mark beside a file that is unsaved, or that has also changed on disk.
import type { ProjectFile } from '../server/types';

export const fateOnDisk = (file: ProjectFile) =>
  file.missing ? 'gone from the disk' : 'changed on disk';

export function FileMark({ file }: { file: ProjectFile }) {
  if (!file.unsaved) return null;
  const label = file.conflict ? `Unsaved, and ${fateOnDisk(file)}` : 'Unsaved';
  const color = file.conflict ? 'error' : 'warning';
  return <span role="img" aria-label={label} title={label} className={`mark ${color}`} />;
}
