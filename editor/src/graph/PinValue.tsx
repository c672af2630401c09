// What stands beside a pin: the value that an input is given, and the one that it has in play.
import { Pencil, Trash2 } from 'lucide-react';
import { use, type MouseEvent } from 'react';
import { titleCase } from '../common/looks';
import { ValueEditor } from '../details/ValueEditor';
import type { Pin, Type, Value } from '../server/types';
import { IconButton } from '../ui/controls';
import { LiveValues, useSurroundings } from './context';

/** For an input that takes its type from the look of what is typed. */
const ANY_TEXT: Type = { name: 'text', kind: 'string', zero: '' };

/** A live number has little room between two nodes. Its tooltip has every digit. */
function shortened(text: string, { type }: Pin) {
  if (type?.kind !== 'float' && type?.kind !== 'vector') return text;
  const round = (part: string) => Number(part).toPrecision(Math.max(3, part.indexOf('.')));
  return text.replace(/\d+\.\d+/g, (part) => String(Number(round(part))));
}

export function LiveValue({ address, pin }: { address: string; pin: Pin }) {
  const readings = use(LiveValues);
  const text = readings?.values[address];
  // An input and an output may share a name, and the reading is of only one of them.
  if (text === undefined || readings?.inputs.has(address) === pin.output) return null;
  return <output title={text}>{shortened(text, pin)}</output>;
}

/** For a button that goes once it is clicked, and would take the graph's shortcuts with it. */
const keepFocus = (event: MouseEvent) => event.preventDefault();

interface Props {
  pin: Pin;
  address: string;
  onChange: (value: Value | null) => Promise<unknown>;
}

/** Of an input without a wire. */
export function InputValue({ pin, address, onChange }: Props) {
  const { file } = useSurroundings().actions.place;
  const label = titleCase(pin.name);
  const type = pin.type ?? (pin.takes_text ? ANY_TEXT : null);
  const fallback = pin.value === undefined ? pin.fallback : undefined;
  if (!type) {
    const remove = () => void onChange(null);
    return (
      pin.value !== undefined && (
        <IconButton
          icon={Trash2}
          label={`Remove ${label}`}
          className="nodrag"
          onMouseDown={keepFocus}
          onClick={remove}
        />
      )
    );
  }
  // Showing a zero would be wrong: the node leaves the input alone, or uses something else.
  const isPicked = type.kind === 'ref' || type.kind === 'class';
  if (fallback ? !isPicked : pin.spare && pin.type && pin.value === undefined) {
    return (
      <>
        {fallback && <span className="detail">{fallback}</span>}
        <IconButton
          icon={Pencil}
          label={`Give ${label} a value`}
          className="nodrag detail"
          onMouseDown={keepFocus}
          onClick={() => void onChange(type.zero)}
        />
        {fallback && <LiveValue address={address} pin={pin} />}
      </>
    );
  }
  return (
    <span className={`pin-value of-${type.kind}`}>
      <ValueEditor
        label={label}
        type={type}
        value={pin.value ?? (type.kind === 'class' ? fallback : undefined) ?? type.zero}
        owner={{ where: { file }, emptyReference: fallback }}
        onChange={onChange}
      />
    </span>
  );
}
