// The editor for a value of any type, in the details and on a node's pins.
import { ArrowUp, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { chooseClass, chooseTag, NONE } from '../common/choosers';
import { titleCase } from '../common/looks';
import type { Address, Type, Value, Where } from '../server/types';
import { classes, IconButton } from '../ui/controls';
import { ChoiceField, NumberField, TextField } from '../ui/fields';
import { below, type Point } from '../ui/Modal';
import { Paged } from '../ui/Paged';
import { among, pick } from '../ui/picker';
import * as references from './references';
import { RotationEditor, VectorEditor } from './vectors';

export interface EditorProps<T = Value> {
  label: string;
  type: Type;
  value: T;
  /** Whose value it is, which decides what its pickers offer. */
  owner: { where: Where; address?: Address; property?: string; emptyReference?: string };
  /** With `axis`, only that coordinate of a vector was edited. */
  onChange: (value: T, axis?: number) => unknown;
}

const isCompound = ({ kind }: Type) => kind === 'struct' || kind === 'array' || kind === 'event';

function ListEditor(props: EditorProps<Value[]>) {
  const { label, type, value: items, owner, onChange } = props;
  const { item: itemType, count: fixedCount } = type;
  if (!itemType) return null;
  async function add(at: Point) {
    const item = type.kind === 'event' ? await references.chooseBinding(at, owner) : itemType?.zero;
    if (item !== undefined) onChange([...items, item]);
  }
  const without = (index: number) => items.toSpliced(index, 1);
  return (
    <div className="compound nodrag">
      <div className="inline">
        <span className="grow detail">
          {items.length === 1 ? '1 item' : `${items.length} items`}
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
              onChange={(next) => onChange(items.with(index, next))}
            />
            <IconButton
              icon={ArrowUp}
              label={`Move ${label} ${index} up`}
              disabled={index === 0}
              onClick={() => onChange(without(index).toSpliced(index - 1, 0, item))}
            />
            {!fixedCount && (
              <IconButton
                icon={Trash2}
                label={`Remove ${label} ${index}`}
                onClick={() => onChange(without(index))}
              />
            )}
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
            onChange={(next) => onChange({ ...value, [member.name]: next })}
          />
        </div>
      ))}
    </div>
  );
}

function chooseName(at: Point, type: Type, current: string) {
  if (type.kind === 'tag') return chooseTag(at, [current], [NONE]);
  if (type.kind === 'class') {
    const filter = { base: type.class, purpose: 'value' } as const;
    return chooseClass(at, `${type.class ?? 'Object'} and its subclasses`, filter, current);
  }
  const options = type.options ?? [];
  const choices = options.map((value) => ({ value, label: value, current: value === current }));
  return pick(at, type.name, among(choices));
}

function SingleEditor(props: EditorProps<string>) {
  const { label, type, value, onChange } = props;
  async function choose(at: Point) {
    const chosen = await chooseName(at, type, value);
    if (chosen !== undefined) onChange(chosen);
  }
  switch (type.kind) {
    case 'bool':
      return (
        <input
          type="checkbox"
          className="nodrag"
          aria-label={label}
          checked={value === 'true'}
          onChange={(event) => onChange(String(event.target.checked))}
        />
      );
    case 'int':
    case 'float': {
      const step = type.kind === 'int' ? 1 : 0.02;
      return <NumberField label={label} value={value} step={step} onCommit={onChange} />;
    }
    case 'vector':
      return type.name === 'quat' ? <RotationEditor {...props} /> : <VectorEditor {...props} />;
    case 'ref':
      return <references.ReferenceEditor {...props} />;
    case 'enum':
    case 'class':
    case 'tag':
      return <ChoiceField label={label} text={value} onOpen={choose} />;
    default:
      return <TextField label={label} multiline value={value} onCommit={onChange} />;
  }
}

function AnyEditor(props: EditorProps) {
  const { type, value } = props;
  if (typeof value === 'string') return <SingleEditor {...props} value={value} />;
  if (Array.isArray(value)) {
    if (type.kind !== 'tags') return <ListEditor {...props} value={value} />;
    return <references.TagsEditor {...props} value={value as string[]} />;
  }
  if (type.kind !== 'binding') return <StructEditor {...props} value={value} />;
  return <references.BindingEditor {...props} value={value as references.Binding} />;
}

/** Until the server has answered it shows the new value, so that a quick second edit builds on it. */
export function ValueEditor(props: EditorProps) {
  const [pending, setPending] = useState<{ value: Value }>();
  async function change(value: Value, axis?: number) {
    const mine = { value };
    setPending(mine);
    try {
      await props.onChange(value, axis);
    } finally {
      setPending((latest) => (latest === mine ? undefined : latest));
    }
  }
  return <AnyEditor {...props} value={pending?.value ?? props.value} onChange={change} />;
}
