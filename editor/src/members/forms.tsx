// Fields for the attributes of a declaration. The server says which there are, from its schema.
import { chooseScene, chooseTag, NONE } from '../common/choosers';
import { titleCase } from '../common/looks';
import { call } from '../server/connection';
import type { Field, Form, Options } from '../server/declared';
import { useQuery } from '../server/queries';
import type { File } from '../server/types';
import { FormInput } from '../ui/dialogs';
import { ChoiceField, TextField } from '../ui/fields';
import type { Point } from '../ui/Modal';
import { among, pick } from '../ui/picker';

const NO_FORMS: Record<string, Form | undefined> = {};

export const useForms = () => useQuery('choices.forms', {}).data?.forms ?? NO_FORMS;

/** The options that differ, as the server takes them. */
export function changedOptions(before: Options, after: Options): Options {
  const changed = Object.entries(after).filter(([name, text]) => text !== (before[name] ?? ''));
  return Object.fromEntries(changed);
}

function chooseAmong(at: Point, title: string, names: string[], current: string) {
  const options = names.map((value) => ({ value, label: value, current: value === current }));
  return pick(at, title, among([NONE, ...options]));
}

const CHOOSERS: Partial<
  Record<Field['kind'], (at: Point, current: string, file: File) => Promise<string | undefined>>
> = {
  scene: chooseScene,
  tag: (at, current) => chooseTag(at, [current]),
  state: async (at, current) =>
    chooseAmong(at, 'Init states', (await call('choices.states', {})).states, current),
  async property(at, current, file) {
    const { properties } = await call('object.details', { file, address: '.' });
    return chooseAmong(
      at,
      'Properties',
      properties.map(({ name }) => name),
      current,
    );
  },
};

interface Props {
  file: File;
  fields: Field[];
  options: Options;
  /** Outside a dialog, text is handed over once it is entered, and not letter by letter. */
  isImmediate?: boolean;
  onChange: (name: string, text: string) => unknown;
}

export function OptionFields({ file, fields, options, isImmediate, onChange }: Props) {
  return fields.map(({ name, kind, choices }) => {
    const label = titleCase(name);
    const text = options[name] ?? '';
    const change = (to: string) => onChange(name, to);
    // A declaration's own name is new, so there is nothing to choose it from.
    const chooser = name === 'name' ? undefined : CHOOSERS[kind];
    const choose = choices ? (at: Point) => chooseAmong(at, label, choices, text) : chooser;
    if (!choose && kind !== 'flag' && !isImmediate) {
      return <FormInput key={name} label={label} value={text} onChange={change} />;
    }
    async function open(at: Point) {
      const chosen = await choose?.(at, text, file);
      if (chosen !== undefined) await change(chosen);
    }
    return (
      <label key={name} className="form-row">
        <span>{label}</span>
        {kind === 'flag' ? (
          <input
            type="checkbox"
            checked={/^\s*(true|1)\s*$/i.test(text)}
            onChange={(event) => change(event.target.checked ? 'true' : '')}
          />
        ) : choose ? (
          <ChoiceField label={label} text={text} onOpen={open} />
        ) : (
          <TextField label={label} value={text} onCommit={change} />
        )}
      </label>
    );
  });
}
