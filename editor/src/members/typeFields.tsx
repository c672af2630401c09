// The fields for a member's type, its default and its range.
import { Braces, Brackets, RotateCcw } from 'lucide-react';
import { chooseType, NONE } from '../common/choosers';
import { typeColor } from '../common/looks';
import { ValueEditor } from '../details/ValueEditor';
import type { Options } from '../server/declared';
import { useQuery } from '../server/queries';
import type { File, Value } from '../server/types';
import { IconButton } from '../ui/controls';
import { ChoiceField } from '../ui/fields';
import type { Point } from '../ui/Modal';

interface TypeProps {
  label: string;
  type: string;
  optional?: boolean;
  onChange: (type: string) => void;
}

/** One type, a list of it, or a map to either. */
export function TypeField({ label, type, optional, onChange }: TypeProps) {
  const [, key, mapped] = /^map\(\s*([^,]+?)\s*,\s*(.+?)\s*\)$/.exec(type) ?? [];
  const inner = mapped ?? type;
  const item = inner.replace(/\[\]$/, '');
  const suffix = inner.slice(item.length);
  const change = (value: string, by?: string) => onChange(by ? `map(${by},${value})` : value);

  async function choose(at: Point) {
    const chosen = await chooseType(at, item, optional ? [NONE] : []);
    if (chosen !== undefined) change(chosen && chosen + suffix, chosen && key);
  }

  async function chooseKey(at: Point) {
    change(inner, (await chooseType(at, key ?? '')) ?? key);
  }

  return (
    <span className="inline">
      {key && (
        <ChoiceField
          label={`Key of ${label}`}
          text={key}
          color={typeColor(key)}
          onOpen={chooseKey}
        />
      )}
      <ChoiceField label={label} text={item} color={item && typeColor(item)} onOpen={choose} />
      <IconButton
        icon={Brackets}
        label="Array"
        aria-pressed={suffix !== ''}
        disabled={!item}
        onClick={() => change(suffix ? item : `${item}[]`, key)}
      />
      <IconButton
        icon={Braces}
        label="Map"
        aria-pressed={key !== undefined}
        disabled={!item}
        onClick={() => change(inner, key ? undefined : 'string')}
      />
    </span>
  );
}

interface DefaultProps {
  label: string;
  file: File;
  type: string;
  value?: Value | null;
  /** Null takes the default away. */
  onChange: (value: Value | null) => void;
}

export function DefaultField({ label, file, type, value, onChange }: DefaultProps) {
  const { data, asked } = useQuery('choices.type', { name: type });
  if (!data || asked?.name !== type) return null;
  return (
    <div className="form-row">
      <span>Default</span>
      <span className="inline" tabIndex={-1}>
        <ValueEditor
          label={label}
          type={data}
          value={value ?? data.zero}
          owner={{ where: { file } }}
          onChange={(to) => onChange(to)}
        />
        <IconButton
          icon={RotateCcw}
          label={`Reset ${label}`}
          disabled={value === undefined || value === null}
          onClick={() => onChange(null)}
        />
      </span>
    </div>
  );
}

export const BOUNDS = new Map([
  ['min', 'Minimum'],
  ['max', 'Maximum'],
]);

/** A number, or a list or a map of numbers. */
const takesRange = (type: string) =>
  /(^|,\s*)(u?int\d*|float|double|attribute)(\[\d*\]|\s*\))*$/.test(type);

/** A range goes when its member takes a type that can have none. */
export const optionsForType = (options: Options, type: string, former?: string): Options =>
  takesRange(type) || type === former ? options : { ...options, min: '', max: '' };

interface RangeProps {
  type: string;
  options: Options;
  /** Tells the fields apart where a form has several ranges. */
  suffix?: string;
  onChange: (name: string, text: string) => void;
}

export function RangeFields({ type, options, suffix = '', onChange }: RangeProps) {
  if (!takesRange(type)) return null;
  return (
    <div className="form-row">
      <span>Range</span>
      <span className="inline">
        {[...BOUNDS].map(([key, label]) => (
          <input
            key={key}
            className="field"
            aria-label={label + suffix}
            placeholder={label}
            spellCheck={false}
            value={options[key] ?? ''}
            onChange={(event) => onChange(key, event.target.value)}
          />
        ))}
      </span>
    </div>
  );
}
