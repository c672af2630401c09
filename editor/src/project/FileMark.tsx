// The mark beside a file that is unsaved, or that has also changed on disk.
import type { ProjectFile } from '../server/types';

export function FileMark({ file }: { file: ProjectFile }) {
  if (!file.unsaved) return null;
  const fate = file.missing ? 'gone from the disk' : 'changed on disk';
  const label = file.conflict ? `Unsaved, and ${fate}` : 'Unsaved';
  const color = file.conflict ? 'error' : 'warning';
  return <span role="img" aria-label={label} title={label} className={`mark ${color}`} />;
}
