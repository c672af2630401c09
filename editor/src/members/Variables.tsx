// The variables of a prefab, the local ones of a graph, and the members of a struct.
import { useState } from 'react';
import { draggable } from '../common/dragging';
import { typeColor } from '../common/looks';
import type { Field } from '../server/declared';
import { edit } from '../server/queries';
import type { File, Value, Variable } from '../server/types';
import { Section } from '../ui/controls';
import { FormDialog, FormInput } from '../ui/dialogs';
import { showOverlay } from '../ui/overlays';
import { FIRST_MEMBERS, Paged } from '../ui/Paged';
import { changedOptions, OptionFields, useForms } from './forms';
import { adder, MemberRow } from './MemberRow';
import { BOUNDS, DefaultField, optionsForType, RangeFields, TypeField } from './typeFields';
import { showUses } from './uses';

interface Holder {
  file: File;
  /** For local variables. */
  graph?: string;
  inStruct?: boolean;
}

const wordFor = ({ graph, inStruct }: Holder) =>
  inStruct ? 'member' : graph === undefined ? 'variable' : 'local variable';

function VariableDialog(props: Holder & { existing?: Variable; onClose: () => void }) {
  const { file, graph, inStruct, existing, onClose } = props;
  const [name, setName] = useState(existing?.name ?? '');
  const [type, setType] = useState(existing?.type ?? 'float');
  const [options, setOptions] = useState(existing?.options ?? {});
  // Until one is given here, the server keeps or converts the default that it has.
  const [value, setValue] = useState<Value | null>();
  const fields = useForms().var?.fields ?? [];
  const isLocal = graph !== undefined;
  const hasFloats =
    !/^(u?int\d*|bool|string|tags?|scene|query|curve|(ref|class):.*)(\[\d*\])*$/.test(type);
  const applies = ({ name: option }: Field) =>
    option === 'replicated' ? !inStruct : option === 'precision' ? hasFloats : !BOUNDS.has(option);
  const setOption = (key: string, text: string) => setOptions({ ...options, [key]: text });

  async function submit() {
    const wanted = {
      ...optionsForType(options, type, existing?.type),
      ...(!hasFloats && { precision: '' }),
    };
    const rest = {
      file,
      graph,
      type,
      value,
      options: changedOptions(existing?.options ?? {}, wanted),
    };
    await (existing
      ? edit('variable.change', { ...rest, name: existing.name, new_name: name.trim() })
      : edit('variable.add', { ...rest, name: name.trim() }));
  }

  const word = wordFor(props);
  const [title, action] = existing
    ? [word.replace(/^./, (letter) => letter.toUpperCase()), 'Apply']
    : [`New ${word}`, 'Add'];
  return (
    <FormDialog title={title} action={action} onSubmit={submit} onClose={onClose}>
      <FormInput label="Name" value={name} onChange={setName} />
      <div className="form-row">
        <span>Type</span>
        <TypeField
          label="Type"
          type={type}
          onChange={(to) => {
            setType(to);
            setValue(undefined);
          }}
        />
      </div>
      {(isLocal || inStruct) && (
        <DefaultField
          label="Default"
          file={file}
          type={type}
          value={value === undefined && type === existing?.type ? existing.value : value}
          onChange={setValue}
        />
      )}
      {!isLocal && <RangeFields type={type} options={options} onChange={setOption} />}
      {!isLocal && (
        <OptionFields
          file={file}
          fields={fields.filter(applies)}
          options={options}
          onChange={setOption}
        />
      )}
    </FormDialog>
  );
}

export function Variables({
  title,
  variables,
  ...holder
}: Holder & { title: string; variables: Variable[] }) {
  const { file, graph, inStruct } = holder;
  const open = (existing?: Variable) =>
    void showOverlay((close) => <VariableDialog {...holder} existing={existing} onClose={close} />);
  return (
    <Section title={title} tools={adder(`Add ${wordFor(holder)}`, () => open())}>
      <Paged items={variables} first={FIRST_MEMBERS}>
        {(variable) => {
          const { name, type } = variable;
          const dragging = {
            title: 'Drag into the graph to get or set it',
            ...draggable({ variable: name }),
          };
          return (
            <MemberRow
              key={name}
              name={name}
              detail={type}
              {...(!inStruct && dragging)}
              onFindUses={() =>
                showUses(file, { kind: graph === undefined ? 'variable' : 'local', name, graph })
              }
              onEdit={() => open(variable)}
              onRemove={() => edit('variable.remove', { file, graph, name })}
            >
              <span className="swatch" style={{ color: typeColor(type) }} />
            </MemberRow>
          );
        }}
      </Paged>
    </Section>
  );
}
