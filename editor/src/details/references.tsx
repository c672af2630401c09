// Editors for values that name something else: objects, listeners and tags.
import { Plus, X } from 'lucide-react';
import { chooseObject, chooseTag } from '../common/choosers';
import { dropTarget } from '../common/dragging';
import { call } from '../server/connection';
import { toggled } from '../state/workspace';
import { IconButton } from '../ui/controls';
import { ChoiceField } from '../ui/fields';
import { below, type Point } from '../ui/Modal';
import { Paged } from '../ui/Paged';
import { among, pick } from '../ui/picker';
import { useObjectLabel } from './useObjectLabel';
import type { EditorProps } from './ValueEditor';

export function ReferenceEditor({ label, type, value, owner, onChange }: EditorProps<string>) {
  const text = useObjectLabel(owner.where, value);
  async function choose(at: Point) {
    const chosen = await chooseObject(at, owner.where, type.class ?? 'Object', value);
    if (chosen !== undefined) onChange(chosen);
  }
  return (
    <span className="inline" {...dropTarget('objects', ([address = '']) => onChange(address))}>
      <ChoiceField label={label} text={text} empty={owner.emptyReference} onOpen={choose} />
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

export function BindingEditor({ label, value, owner, onChange }: EditorProps<Binding>) {
  async function choose(at: Point) {
    const chosen = await chooseBinding(at, owner, value.ref);
    if (chosen) onChange(chosen);
  }
  const listener = useObjectLabel(owner.where, value.ref);
  const text = listener && `${listener} › ${value.function}`;
  return <ChoiceField label={label} text={text} onOpen={choose} />;
}

export function TagsEditor({ label, value, onChange }: EditorProps<string[]>) {
  async function choose(at: Point) {
    const chosen = await chooseTag(at, value);
    if (chosen) onChange(toggled(value, chosen));
  }
  return (
    <span className="chips nodrag">
      <Paged items={value}>
        {(tag) => (
          <span className="chip" key={tag} title={tag}>
            <span className="grow">{tag}</span>
            <IconButton
              icon={X}
              label={`Remove ${tag}`}
              onClick={() => onChange(toggled(value, tag))}
            />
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
