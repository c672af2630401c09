// One property in the details, with its override mark and what can be done about it.
import { ArrowUpToLine, EllipsisVertical, RotateCcw } from 'lucide-react';
import { memo } from 'react';
import { titleCase, unknownText } from '../common/looks';
import { edit } from '../server/queries';
import type { Address, PartEdit, Property, Value, Where } from '../server/types';
import { classes, CommandButton, IconButton } from '../ui/controls';
import { showMenu } from '../ui/menu';
import { atPointer, below } from '../ui/Modal';
import { ValueEditor } from './ValueEditor';

interface Props {
  where: Where;
  /** The object whose value is shown. */
  address: Address;
  /** The rest of the selection, which is set along with it. */
  others: Address[];
  property: Property;
}

function describe({ name, type, tooltip, min, max }: Property) {
  const range = [min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`];
  return [tooltip, [`${name}: ${type.name}`, ...range].filter(Boolean).join(', ')]
    .join('\n')
    .trim();
}

export const PropertyRow = memo(function PropertyRow({ where, address, others, property }: Props) {
  const label = titleCase(property.name);
  const file = 'file' in where ? where.file : '';
  const overridden = property.overridden && file !== '';
  const request = () => ({ addresses: [address, ...others], property: property.name });
  const set = (value: Value, part: PartEdit = { value }) =>
    edit('object.set', { ...where, ...request(), ...part });
  const revert = {
    label: 'Revert',
    icon: RotateCcw,
    run: () => edit('object.revert', { file, ...request() }),
  };
  const applies = property.bases.map((base) => ({
    label: `Apply to ${base.class}`,
    icon: ArrowUpToLine,
    run: () => edit('object.apply', { file, ...request(), base: base.file }),
  }));
  const isWide = Array.isArray(property.value) && property.type.kind !== 'tags';
  return (
    <div
      role="group"
      aria-label={label}
      className={classes('property', overridden && 'overridden', isWide && 'wide')}
    >
      <span
        className="grow"
        title={describe(property)}
        onContextMenu={(event) => {
          event.preventDefault();
          if (overridden) void showMenu(atPointer(event), [revert], applies);
        }}
      >
        {label}
      </span>
      <div className="inline">
        <fieldset disabled={property.read_only}>
          <ValueEditor
            label={label}
            type={property.type}
            value={property.value}
            owner={{ where, address, property: property.name }}
            channels={property.channels}
            mixed={property.mixed}
            isShared={others.length > 0}
            onChange={set}
          />
        </fieldset>
      </div>
      <span className="override-tools">
        {overridden && <CommandButton command={revert} tabIndex={-1} />}
        {overridden && applies.length > 0 && (
          <IconButton
            icon={EllipsisVertical}
            label="Apply to a base"
            tabIndex={-1}
            onClick={(event) => void showMenu(below(event), applies)}
          />
        )}
      </span>
      {property.unknown && (
        <p role="note" className="warning wraps unknown">
          {unknownText(property.type, property.unknown)}
        </p>
      )}
    </div>
  );
});
