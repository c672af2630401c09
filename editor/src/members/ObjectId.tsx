// The id by which files and saves know an object.
import { Pencil, Search } from 'lucide-react';
import type { Details } from '../server/types';
import { changeTab, type Tab } from '../state/workspace';
import { IconButton } from '../ui/controls';
import { askNewName } from './names';
import { showUses } from './uses';

export function ObjectId({ tab: { file }, details }: { tab: Tab; details: Details }) {
  if (details.inherited || details.address === '.') return null;
  const member = { kind: 'object', name: details.address } as const;
  const change = () => askNewName(file, member, (id) => changeTab(file, { selection: [id] }));
  return (
    <div className="inline object-id">
      <span className="grow detail">Id: {details.address}</span>
      <IconButton
        icon={Search}
        label="Find uses of this object"
        onClick={() => void showUses(file, member)}
      />
      <IconButton icon={Pencil} label="Change the id" onClick={change} />
    </div>
  );
}
