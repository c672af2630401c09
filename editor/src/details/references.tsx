// Editors for values that name something else: objects, listeners and tags.
import { Plus, X } from 'lucide-react';
import { chooseObject, chooseTag } from '../common/choosers';
import { dropTarget } from '../common/dragging';
import { call } from '../server/connection';
import { classes, IconButton } from '../ui/controls';
import { ChoiceField } from '../ui/fields';
import { below, type Point } from '../ui/Modal';
import { Paged } from '../ui/Paged';
import { among, pick } from '../ui/picker';
import { choiceText, mixedPart } from './mixed';
import { useObjectLabel } from './useObjectLabel';
import type { EditorProps } from './ValueEditor';

export function ReferenceEditor(props: EditorProps<string>) {
  const { label, type, value, owner, mixed, onChange } = props;
  const text = useObjectLabel(owner.where, value);
  async function choose(at: Point) {
    const chosen = await chooseObject(at, owner.where, type.class ?? 'Object', value);
    if (chosen !== undefined) onChange(chosen);
  }
  return (
    <span className="inline" {...dropTarget('objects', ([address = '']) => onChange(address))}>
      <ChoiceField
        label={label}
        {...choiceText(mixed, text, owner.emptyReference)}
        onOpen={choose}
      />
    </span>
  );
}

export type Binding = Record<'ref' | 'function', string>;

/** A listener and its function are chosen together, since neither means anything alone. */
export async function chooseBinding(at: Point, owner: EditorProps['owner'], current = '') {
  const { where, address = '.', property = '' } = owner;
  const ref = await chooseObject(at, where, 'Object', current);
  if (!ref) return undefined;
  const request = { ...where, address, property, listener: ref };
  const { functions } = await call('choices.listeners', request);
  const options = functions.map((name) => ({ value: { ref, function: name }, label: name }));
  return pick(at, 'Functions that fit the event', among(options));
}

export function BindingEditor({ label, value, owner, mixed, onChange }: EditorProps<Binding>) {
  async function choose(at: Point) {
    const chosen = await chooseBinding(at, owner, value.ref);
    if (chosen) onChange(chosen);
  }
  const listener = useObjectLabel(owner.where, value.ref);
  const text = listener && `${listener} › ${value.function}`;
  return <ChoiceField label={label} {...choiceText(mixed, text)} onOpen={choose} />;
}

export function TagsEditor({ label, value, mixed, onChange }: EditorProps<string[]>) {
  const shown = [...new Set([...value, ...Object.keys(mixed ?? {})])];
  const heldByAll = value.filter((tag) => !mixedPart(mixed, tag));
  const without = (tag: string) => value.filter((other) => other !== tag);
  const remove = (tag: string) => onChange(without(tag), { change: 'remove', value: tag });
  async function choose(at: Point) {
    const tag = await chooseTag(at, heldByAll);
    if (!tag) return;
    if (heldByAll.includes(tag)) remove(tag);
    else onChange([...without(tag), tag], { change: 'add', value: tag });
  }
  return (
    <span className="chips nodrag">
      <Paged items={shown}>
        {(tag) => (
          <span
            className={classes('chip', mixedPart(mixed, tag) && 'mixed')}
            key={tag}
            title={mixedPart(mixed, tag) ? `Only some of the selected objects have ${tag}` : tag}
          >
            <span className="grow">{tag}</span>
            <IconButton icon={X} label={`Remove ${tag}`} onClick={() => remove(tag)} />
          </span>
        )}
      </Paged>
      <IconButton
        icon={Plus}
        label={`Add to ${label}`}
        onClick={(event) => void choose(below(event))}
      />
    </span>
  );
}
