// The view of a file that is all declarations: troupe.xml, tags, a struct or an enum. For a scene it
// has what the outliner does not show.
import { useQuery } from '../server/queries';
import type { File } from '../server/types';
import { Hint } from '../ui/controls';
import { Declarations } from './Declarations';
import { FormerNameList } from './names';
import { Variables } from './Variables';

export function DeclarationsView({ file }: { file: File }) {
  const { data: root, error } = useQuery('declaration.get', { file });
  const { data: struct } = useQuery('class.get', root?.tag === 'struct' ? { file } : null);
  if (!root) return <Hint>{error}</Hint>;
  return (
    <section aria-label="Declarations" className="scroll declarations" tabIndex={-1}>
      {struct && <Variables file={file} title="Members" variables={struct.variables} inStruct />}
      <Declarations file={file} root={root} />
      <FormerNameList file={file} list={root.former_names} />
      {root.tag === 'project' && <Hint>Another module is loaded when the editor next starts.</Hint>}
    </section>
  );
}
