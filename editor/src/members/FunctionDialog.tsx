// The dialog that adds or changes a function, an event or a dispatcher.
import { Plus, Trash2 } from 'lucide-react';
import { Fragment, useState } from 'react';
import { titleCase } from '../common/looks';
import { edit } from '../server/queries';
import type { CallableKind, File, NewParameter, Signature } from '../server/types';
import { IconButton } from '../ui/controls';
import { FormDialog, FormInput } from '../ui/dialogs';
import { changedOptions, OptionFields, useForms } from './forms';
import { DefaultField, optionsForType, RangeFields, TypeField } from './typeFields';

interface FunctionProps {
  file: File;
  existing?: Signature;
  onClose: () => void;
  kind: CallableKind;
  functions: Signature[];
}

export function FunctionDialog({ file, kind, existing, functions, onClose }: FunctionProps) {
  const [name, setName] = useState(existing?.name ?? '');
  const [parameters, setParameters] = useState<NewParameter[]>(
    existing?.parameters.map(({ name, type, options }) => ({ name, type, options, from: name })) ??
      [],
  );
  const [result, setResult] = useState(existing?.result ?? '');
  const [options, setOptions] = useState(existing?.options ?? {});
  const fields = useForms()[kind]?.fields ?? [];

  function asSent(parameter: NewParameter): NewParameter {
    const former = existing?.parameters.find(({ name }) => name === parameter.from);
    const wanted = optionsForType(parameter.options, parameter.type, former?.type);
    return {
      ...parameter,
      name: parameter.name.trim(),
      options: changedOptions(former?.options ?? {}, wanted),
    };
  }

  async function submit() {
    const wanted = name.trim();
    if (!existing && functions.some((other) => other.name === wanted)) {
      throw new Error(`There is a ${kind} '${wanted}' already.`);
    }
    await edit(`${kind}.set`, {
      file,
      name: existing?.name ?? wanted,
      ...(existing && { new_name: wanted }),
      parameters: parameters.map(asSent),
      result: result || null,
      options: changedOptions(existing?.options ?? {}, options),
    });
  }

  function parameterRow(parameter: NewParameter, index: number) {
    const label = `Parameter ${index + 1}`;
    const change = (to: Partial<NewParameter>) =>
      setParameters(parameters.with(index, { ...parameter, ...to }));
    // Until one is given here, the server keeps or converts the default that it has.
    const former = existing?.parameters.find(
      ({ name, type }) => name === parameter.from && type === parameter.type,
    );
    return (
      <Fragment key={index}>
        <div className="inline parameter">
          <FormInput label={label} value={parameter.name} onChange={(to) => change({ name: to })} />
          <TypeField
            label={`Type of ${label}`}
            type={parameter.type}
            onChange={(type) => change({ type, value: undefined })}
          />
          <IconButton
            icon={Trash2}
            label={`Remove ${label}`}
            onClick={() => setParameters(parameters.toSpliced(index, 1))}
          />{' '}
        </div>
        <DefaultField
          label={`Default ${index + 1}`}
          file={file}
          type={parameter.type}
          value={parameter.value === undefined ? former?.value : parameter.value}
          onChange={(value) => change({ value })}
        />
        <RangeFields
          type={parameter.type}
          options={parameter.options}
          suffix={` ${index + 1}`}
          onChange={(key, text) => change({ options: { ...parameter.options, [key]: text } })}
        />
      </Fragment>
    );
  }

  const added = { name: `value${parameters.length + 1}`, type: 'float', options: {}, from: null };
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
      <OptionFields
        file={file}
        fields={fields}
        options={options}
        onChange={(key, text) => setOptions({ ...options, [key]: text })}
      />
    </FormDialog>
  );
}
