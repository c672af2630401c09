// Overrides of properties and parts that no longer exist, which can only be removed.
import { Trash2 } from 'lucide-react';
import { edit } from '../server/queries';
import type { Details, Where } from '../server/types';
import { IconButton } from '../ui/controls';
import { Paged } from '../ui/Paged';

export function Leftovers({ where, details }: { where: Where; details: Details }) {
  if ('live' in where) return null;
  return (
    <Paged items={details.leftovers}>
      {(leftover, index) => {
        const isPart = 'target' in leftover;
        const name = isPart ? leftover.target : leftover.property;
        const value = isPart || leftover.value === undefined ? '' : ` (${leftover.value})`;
        const why = `${details.class} has no such ${isPart ? 'part' : 'property'}${value}`;
        const request = { ...where, addresses: [details.address], ...leftover };
        return (
          <div role="group" aria-label={name} className="property overridden" key={index}>
            <span className="grow" title={name}>
              {name}
            </span>
            <span className="inline warning" title={why}>
              <span className="grow">{why}</span>
            </span>
            <span className="override-tools">
              <IconButton
                icon={Trash2}
                label={`Remove the override of ${name}`}
                onClick={() => void edit('object.revert', request)}
              />
            </span>
          </div>
        );
      }}
    </Paged>
  );
}
