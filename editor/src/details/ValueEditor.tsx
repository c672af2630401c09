// The editor for a value of any type, in the details and on a node's pins.
import { ArrowUp, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { chooseClass, chooseScene, chooseTag, NONE } from '../common/choosers';
import { titleCase } from '../common/looks';
import type { Address, Mixed, PartEdit, Type, Value, Where } from '../server/types';
import { classes, IconButton } from '../ui/controls';
import { ChoiceField, NumberField, TextField } from '../ui/fields';
import { below, type Point } from '../ui/Modal';
import { Paged } from '../ui/Paged';
import { among, pick } from '../ui/picker';
import { ChannelsEditor } from './ChannelsEditor';
import { CurveEditor } from './CurveEditor';
import { choiceText, MIXED, mixedPart } from './mixed';
import { QueryEditor } from './QueryEditor';
import * as references from './references';
import { RotationEditor, VectorEditor } from './vectors';

export interface EditorProps<T = Value> {
  label: string;
  type: Type;
  value: T;
  /** Whose value it is, which decides what its pickers offer. */
  owner: { where: Where; address?: Address; property?: string; emptyReference?: string };
  /** For a set of collision channels: their names, by bit. */
  channels?: (string | null)[];
  mixed?: Mixed;
  /** Whether other objects are edited along with the one whose value this is. */
  isShared?: boolean;
  /** With `part`, only that much of the value was edited. */
  onChange: (value: T, part?: PartEdit) => unknown;
}

const isCompound = ({ kind }: Type) => ['struct', 'array', 'event', 'map'].includes(kind);

/** The same edit, as seen from the list or struct around it. */
const inside = (step: number | string, value: Value, part: PartEdit = { value }): PartEdit => ({
  ...part,
  path: [step, ...(part.path ?? [])],
});

function ListEditor(props: EditorProps<Value[]>) {
  const { label, type, value: items, owner, mixed, onChange } = props;
  const { item: itemType, count: fixedCount } = type;
  if (!itemType) return null;
  async function add(at: Point) {
    const item = type.kind === 'event' ? await references.chooseBinding(at, owner) : itemType?.zero;
    if (item !== undefined) onChange([...items, item], { change: 'add', value: item });
  }
  const count = items.length === 1 ? '1 item' : `${items.length} items`;
  const without = (index: number) => items.toSpliced(index, 1);
  return (
    <div className="compound nodrag">
      <div className="inline">
        <span className="grow detail">
          {mixedPart(mixed, 'length') ? `${MIXED} lengths` : count}
        </span>
        {!fixedCount && (
          <IconButton
            icon={Plus}
            label={`Add to ${label}`}
            onClick={(event) => void add(below(event))}
          />
        )}
      </div>
      <Paged items={items}>
        {(item, index) => (
          <div className={classes('inline item', isCompound(itemType) && 'stacked')} key={index}>
            <span className="index">{index}</span>
            <AnyEditor
              {...props}
              label={`${label} ${index}`}
              type={itemType}
              value={item}
              mixed={mixedPart(mixed, index)}
              onChange={(next, part) =>
                onChange(items.with(index, next), inside(index, next, part))
              }
            />
            <IconButton
              icon={ArrowUp}
              label={`Move ${label} ${index} up`}
              disabled={index === 0}
              onClick={() =>
                onChange(without(index).toSpliced(index - 1, 0, item), { change: 'move_up', index })
              }
            />
            {!fixedCount && (
              <IconButton
                icon={Trash2}
                label={`Remove ${label} ${index}`}
                onClick={() => onChange(without(index), { change: 'remove', index })}
              />
            )}
          </div>
        )}
      </Paged>
    </div>
  );
}

interface Entry extends Record<string, Value> {
  key: string;
  value: Value;
}

/** A new entry asks for its key first, since no key may be there twice. */
function MapEditor(props: EditorProps<Entry[]>) {
  const { label, type, value: entries, mixed, onChange } = props;
  const [isAdding, setAdding] = useState(false);
  const [givenKeyType, valueType] = type.item?.members?.map((member) => member.type) ?? [];
  if (!givenKeyType || !valueType) return null;
  // A new checkbox could not be chosen as false.
  const keyType: Type =
    givenKeyType.kind === 'bool'
      ? { ...givenKeyType, kind: 'enum', options: ['false', 'true'] }
      : givenKeyType;
  function add(key: string) {
    const entry = { key, value: valueType?.zero ?? '' };
    setAdding(false);
    onChange([...entries, entry], { change: 'add', value: entry });
  }
  const partOf = (entry: Entry, index: number, name: 'key' | 'value') => ({
    mixed: mixedPart(mixedPart(mixed, index), name),
    onChange: (next: Value, part?: PartEdit) =>
      onChange(
        entries.with(index, { ...entry, [name]: next }),
        inside(index, next, inside(name, next, part)),
      ),
  });
  const count = entries.length === 1 ? '1 entry' : `${entries.length} entries`;
  return (
    <div className="compound nodrag">
      <div className="inline">
        <span className="grow detail">
          {mixedPart(mixed, 'length') ? `${MIXED} lengths` : count}
        </span>
        <IconButton icon={Plus} label={`Add to ${label}`} onClick={() => setAdding(!isAdding)} />
      </div>
      {isAdding && (
        <div className="inline item">
          <span className="member detail">New key</span>
          <SingleEditor
            label={`New key of ${label}`}
            type={keyType}
            value=""
            owner={props.owner}
            onChange={add}
          />
        </div>
      )}
      <Paged items={entries}>
        {(entry, index) => (
          <div
            className={classes('inline item', isCompound(valueType) ? 'stacked' : 'entry')}
            key={index}
          >
            <SingleEditor
              {...props}
              {...partOf(entry, index, 'key')}
              label={`Key ${entry.key} of ${label}`}
              type={keyType}
              value={entry.key}
            />
            <AnyEditor
              {...props}
              {...partOf(entry, index, 'value')}
              label={`${label} ${entry.key}`}
              type={valueType}
              value={entry.value}
            />
            <IconButton
              icon={Trash2}
              label={`Remove ${label} ${entry.key}`}
              onClick={() => onChange(entries.toSpliced(index, 1), { change: 'remove', index })}
            />
          </div>
        )}
      </Paged>
    </div>
  );
}

function StructEditor(props: EditorProps<Record<string, Value>>) {
  const { label, type, value, onChange } = props;
  return (
    <div className="compound">
      {type.members?.map((member) => (
        <div
          className={classes('inline item', isCompound(member.type) && 'stacked')}
          key={member.name}
        >
          <span className="member detail">{titleCase(member.name)}</span>
          <AnyEditor
            {...props}
            label={`${label} ${titleCase(member.name)}`}
            type={member.type}
            value={value[member.name] ?? member.type.zero}
            mixed={mixedPart(props.mixed, member.name)}
            onChange={(next, part) =>
              onChange({ ...value, [member.name]: next }, inside(member.name, next, part))
            }
          />
        </div>
      ))}
    </div>
  );
}

export function chooseName(at: Point, type: Type, current: string) {
  if (type.kind === 'tag') return chooseTag(at, [current], [NONE]);
  if (type.kind === 'scene') return chooseScene(at, current);
  if (type.kind === 'class') {
    const filter = { base: type.class, purpose: 'value' } as const;
    return chooseClass(at, `${type.class ?? 'Object'} and its subclasses`, filter, current);
  }
  const options = type.options ?? [];
  const choices = options.map((value) => ({ value, label: value, current: value === current }));
  return pick(at, type.name, among(choices));
}

function SingleEditor(props: EditorProps<string>) {
  const { label, type, value, mixed, onChange } = props;
  const field = { label, value, mixed: mixed !== undefined, onCommit: onChange };
  async function choose(at: Point) {
    const chosen = await chooseName(at, type, mixed ? '' : value);
    if (chosen !== undefined) onChange(chosen);
  }
  if (props.channels) return <ChannelsEditor {...props} names={props.channels} />;
  switch (type.kind) {
    case 'bool':
      return (
        <input
          type="checkbox"
          className="nodrag"
          aria-label={label}
          checked={!mixed && value === 'true'}
          ref={(box) => {
            if (box) box.indeterminate = field.mixed;
          }}
          onChange={(event) => onChange(String(event.target.checked))}
        />
      );
    case 'int':
    case 'float': {
      const step = type.kind === 'int' ? 1 : 0.02;
      const commit = (text: string, isShift?: boolean) =>
        isShift ? onChange(value, { change: 'shift', value: text }) : onChange(text);
      return <NumberField {...field} step={step} onCommit={commit} />;
    }
    case 'vector':
      return type.name === 'quat' ? <RotationEditor {...props} /> : <VectorEditor {...props} />;
    case 'curve':
      return <CurveEditor {...props} />;
    case 'query':
      return <QueryEditor {...props} />;
    case 'ref':
      return <references.ReferenceEditor {...props} />;
    case 'enum':
    case 'class':
    case 'scene':
    case 'tag':
      return <ChoiceField label={label} {...choiceText(mixed, value)} onOpen={choose} />;
    default:
      return <TextField {...field} multiline />;
  }
}

function AnyEditor(props: EditorProps) {
  const { type, value } = props;
  if (typeof value === 'string') return <SingleEditor {...props} value={value} />;
  if (Array.isArray(value)) {
    if (type.kind === 'map') return <MapEditor {...props} value={value as Entry[]} />;
    if (type.kind !== 'tags') return <ListEditor {...props} value={value} />;
    return <references.TagsEditor {...props} value={value as string[]} />;
  }
  if (type.kind !== 'binding') return <StructEditor {...props} value={value} />;
  return <references.BindingEditor {...props} value={value as references.Binding} />;
}

/** Until the server has answered it shows the new value, so that a quick second edit builds on it. */
export function ValueEditor(props: EditorProps) {
  const [pending, setPending] = useState<{ value: Value }>();
  async function change(value: Value, part?: PartEdit) {
    const mine = { value };
    setPending(mine);
    try {
      await props.onChange(value, part);
    } finally {
      setPending((latest) => (latest === mine ? undefined : latest));
    }
  }
  return <AnyEditor {...props} value={pending?.value ?? props.value} onChange={change} />;
}
