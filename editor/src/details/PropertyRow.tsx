// One property in the details, with its override mark and what can be done about it.
import { ArrowUpToLine, EllipsisVertical, RotateCcw } from 'lucide-react';
import { titleCase } from '../common/looks';
import { call } from '../server/connection';
import { edit, newGesture } from '../server/queries';
import type { Address, Property, Value, Where } from '../server/types';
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

async function setValue({ where, address, others, property }: Props, value: Value) {
  const request = { ...where, property: property.name, gesture: newGesture() };
  if (property.type.name !== 'vec3') {
    return edit('object.set', { ...request, addresses: [address, ...others], value });
  }
  // Typing one coordinate lines the objects up on that axis, and leaves their other two alone.
  const parts = (vector?: Value) => (typeof vector === 'string' ? vector.split(' ') : []);
  const [before, after] = [parts(property.value), parts(value)];
  for (const other of others) {
    const { properties } = await call('object.details', { ...where, address: other });
    const own = parts(properties.find(({ name }) => name === property.name)?.value);
    const merged = after.map((part, axis) => (part === before[axis] ? own[axis] : part));
    await call('object.set', { ...request, addresses: [other], value: merged.join(' ') });
  }
  return edit('object.set', { ...request, addresses: [address], value });
}

function describe({ name, type, tooltip, min, max }: Property) {
  const range = [min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`];
  return [tooltip, [`${name}: ${type.name}`, ...range].filter(Boolean).join(', ')]
    .join('\n')
    .trim();
}

export function PropertyRow(props: Props) {
  const { where, address, property } = props;
  const label = titleCase(property.name);
  const file = 'file' in where ? where.file : '';
  const overridden = property.overridden && file !== '';
  const request = { file, address, property: property.name };
  const revert = { label: 'Revert', icon: RotateCcw, run: () => edit('object.revert', request) };
  const applies = property.bases.map((base) => ({
    label: `Apply to ${base.class}`,
    icon: ArrowUpToLine,
    run: () => edit('object.apply', { ...request, base: base.file }),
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
            onChange={(value) => setValue(props, value)}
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
    </div>
  );
}
