// The dialogs that add or change a variable, a function, an event or a dispatcher.
import { Brackets, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { chooseType, NONE } from '../common/choosers';
import { titleCase, typeColor } from '../common/looks';
import { edit, newGesture } from '../server/queries';
import type { CallableKind, File, NewParameter, Signature, Variable } from '../server/types';
import { IconButton } from '../ui/controls';
import { FormDialog, FormInput } from '../ui/dialogs';
import { ChoiceField } from '../ui/fields';
import type { Point } from '../ui/Modal';

interface TypeProps {
  label: string;
  type: string;
  optional?: boolean;
  onChange: (type: string) => void;
}

function TypeField({ label, type, optional, onChange }: TypeProps) {
  const item = type.replace(/\[\]$/, '');
  const suffix = type.slice(item.length);
  async function choose(at: Point) {
    const chosen = await chooseType(at, item, optional ? [NONE] : []);
    if (chosen !== undefined) onChange(chosen && chosen + suffix);
  }
  return (
    <span className="inline">
      <ChoiceField label={label} text={item} color={item && typeColor(item)} onOpen={choose} />
      <IconButton
        icon={Brackets}
        label="Array"
        aria-pressed={suffix !== ''}
        disabled={!item}
        onClick={() => onChange(suffix ? item : `${item}[]`)}
      />
    </span>
  );
}

interface Props<T> {
  file: File;
  existing?: T;
  onClose: () => void;
}

export function VariableDialog({ file, existing, onClose }: Props<Variable>) {
  const blank = { name: '', type: 'float', tooltip: '', min: '', max: '' };
  // What the server has. A new variable is there after the first request, even if the second fails.
  const [known, setKnown] = useState(existing && { ...blank, ...existing });
  const [draft, setDraft] = useState({ ...blank, ...existing });
  const [gesture] = useState(newGesture);
  const isNumber = /^(u?int\d*|float|double)$/.test(draft.type);

  async function submit() {
    const name = draft.name.trim();
    const before = known ?? { ...blank, name, type: draft.type };
    if (!known) await edit('variable.add', { file, name, type: draft.type, gesture });
    setKnown(before);
    const wanted = { ...draft, ...(!isNumber && { min: '', max: '' }) };
    const changes = (['type', 'tooltip', 'min', 'max'] as const)
      .filter((key) => wanted[key] !== before[key])
      .map((key) => [key, wanted[key]] as const);
    const rename = name !== before.name && { new_name: name };
    if (!changes.length && !rename) return;
    const change = { ...Object.fromEntries(changes), ...rename };
    await edit('variable.change', { file, name: before.name, gesture, ...change });
  }

  const input = (label: string, key: keyof typeof blank) => (
    <FormInput
      label={label}
      value={draft[key]}
      onChange={(to) => setDraft({ ...draft, [key]: to })}
    />
  );
  const [title, action] = existing ? ['Variable', 'Apply'] : ['New variable', 'Add'];
  return (
    <FormDialog title={title} action={action} onSubmit={submit} onClose={onClose}>
      {input('Name', 'name')}
      <div className="form-row">
        <span>Type</span>
        <TypeField
          label="Type"
          type={draft.type}
          onChange={(type) => setDraft({ ...draft, type })}
        />
      </div>
      {input('Tooltip', 'tooltip')}
      {isNumber && input('Minimum', 'min')}
      {isNumber && input('Maximum', 'max')}
    </FormDialog>
  );
}

interface FunctionProps extends Props<Signature> {
  kind: CallableKind;
  functions: Signature[];
}

export function FunctionDialog({ file, kind, existing, functions, onClose }: FunctionProps) {
  const [name, setName] = useState(existing?.name ?? '');
  const [parameters, setParameters] = useState<NewParameter[]>(
    existing?.parameters.map((parameter) => ({ ...parameter, from: parameter.name })) ?? [],
  );
  const [result, setResult] = useState(existing?.result ?? '');

  async function submit() {
    const wanted = name.trim();
    if (!existing && functions.some((other) => other.name === wanted)) {
      throw new Error(`There is a ${kind} '${wanted}' already.`);
    }
    await edit(`${kind}.set`, {
      file,
      name: existing?.name ?? wanted,
      ...(existing && { new_name: wanted }),
      parameters: parameters.map((parameter) => ({ ...parameter, name: parameter.name.trim() })),
      result: result || null,
    });
  }

  function parameterRow(parameter: NewParameter, index: number) {
    const label = `Parameter ${index + 1}`;
    const change = (to: Partial<NewParameter>) =>
      setParameters(parameters.with(index, { ...parameter, ...to }));
    return (
      <div className="inline parameter" key={index}>
        <FormInput label={label} value={parameter.name} onChange={(to) => change({ name: to })} />
        <TypeField
          label={`Type of ${label}`}
          type={parameter.type}
          onChange={(type) => change({ type })}
        />
        <IconButton
          icon={Trash2}
          label={`Remove ${label}`}
          onClick={() => setParameters(parameters.toSpliced(index, 1))}
        />
      </div>
    );
  }

  const added = { name: `value${parameters.length + 1}`, type: 'float', from: null };
  const [title, action] = existing
    ? [`${titleCase(kind)} ${existing.name}`, 'Apply']
    : [`New ${kind}`, 'Add'];
  return (
    <FormDialog title={title} action={action} onSubmit={submit} onClose={onClose}>
      <FormInput label="Name" value={name} onChange={setName} />
      {parameters.map(parameterRow)}
      <div className="form-row">
        <span />
        <button
          type="button"
          className="button"
          onClick={() => setParameters([...parameters, added])}
        >
          <Plus /> Add parameter
        </button>
      </div>
      {kind === 'function' && (
        <div className="form-row">
          <span>Result</span>
          <TypeField label="Result" type={result} optional onChange={setResult} />
        </div>
      )}
    </FormDialog>
  );
}
