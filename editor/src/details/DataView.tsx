// A data prefab has nothing to draw, so its properties take the viewport's place.
import { Table2 } from 'lucide-react';
import { useMemo, useState } from 'react';
import { openGrid } from '../grid/tabs';
import { useQuery } from '../server/queries';
import type { ProjectFile } from '../server/types';
import { useSession } from '../state/session';
import type { Tab } from '../state/workspace';
import { CommandButton, Hint, SearchBox } from '../ui/controls';
import { NO_OTHERS, ObjectDetails } from './DetailsPanel';

export function DataView({ tab, file }: { tab: Tab; file: ProjectFile }) {
  const [search, setSearch] = useState('');
  const where = useMemo(() => ({ file: file.path }), [file.path]);
  const { data, error } = useQuery('object.details', { ...where, address: '.', others: NO_OTHERS });
  const isBase = useSession(({ project }) =>
    project?.files.some((other) => other.extends === file.class),
  );
  const family = (isBase || file.extends === 'Object' ? file.class : file.extends) ?? '';
  const grid = { label: `Grid of every ${family}`, icon: Table2, run: () => openGrid(family) };
  if (!data) return <Hint>{error}</Hint>;
  return (
    <section aria-label="Details" className="panel data-view">
      <div className="inline grid-tools">
        <SearchBox label="Search properties" value={search} onChange={setSearch} />
        <CommandButton command={grid}>{grid.label}</CommandButton>
      </div>
      {data.properties.every(({ owner }) => owner === 'Object') && (
        <Hint>
          Add variables in the Class panel. Each variant of {file.class} can then give them its own
          values.
        </Hint>
      )}
      <ObjectDetails details={data} others={NO_OTHERS} {...{ tab, where, search }} />
    </section>
  );
}
