// What a file declares through forms: its own options, features and their gates, tags, an enum's
// members, and the project's settings.
import { ArrowUp, Plus } from 'lucide-react';
import { useState } from 'react';
import { titleCase } from '../common/looks';
import type { Declaration, Form } from '../server/declared';
import { edit } from '../server/queries';
import type { File } from '../server/types';
import { IconButton, Section } from '../ui/controls';
import { FormDialog } from '../ui/dialogs';
import { showOverlay } from '../ui/overlays';
import { FIRST_MEMBERS, Paged } from '../ui/Paged';
import { changedOptions, OptionFields, useForms } from './forms';
import { adder, MemberRow } from './MemberRow';
import { showUses } from './uses';

const WORDS = new Map([
  ['use', 'optional module'],
  ['input', 'input key'],
  ['channel', 'collision channel'],
]);

const wordFor = (tag: string) => WORDS.get(tag) ?? tag.replaceAll('_', ' ');

interface DialogProps {
  file: File;
  tag: string;
  form: Form;
  /** That of `existing`, or else of the declaration that gets the new one. */
  path: number[];
  existing?: Declaration;
}

function DeclarationDialog(props: DialogProps & { onClose: () => void }) {
  const { file, tag, form, path, existing, onClose } = props;
  const [draft, setDraft] = useState(existing?.options ?? {});

  async function submit() {
    const typed = { ...draft, ...(draft.name !== undefined && { name: draft.name.trim() }) };
    const options = changedOptions(existing?.options ?? {}, typed);
    await (existing
      ? edit('declaration.set', { file, path, options })
      : edit('declaration.add', { file, path, tag, options }));
  }

  const [title, action] = existing
    ? [titleCase(wordFor(tag)), 'Apply']
    : [`New ${wordFor(tag)}`, 'Add'];
  return (
    <FormDialog title={title} action={action} onSubmit={submit} onClose={onClose}>
      <OptionFields
        file={file}
        fields={form.fields}
        options={draft}
        onChange={(name, text) => setDraft({ ...draft, [name]: text })}
      />
    </FormDialog>
  );
}

type Forms = ReturnType<typeof useForms>;

function openDialog(forms: Forms, props: Omit<DialogProps, 'form'>) {
  const form = forms[props.tag];
  if (form)
    void showOverlay((close) => <DeclarationDialog {...props} form={form} onClose={close} />);
}

interface RowsProps {
  file: File;
  forms: Forms;
  declaration: Declaration;
  path: number[];
}

/** The declaration's row, and then those of what it holds. */
function Rows({ file, forms, declaration, path }: RowsProps) {
  const { tag, options, children } = declaration;
  const form = forms[tag];
  const [first, ...others] = Object.entries(options);
  const name = first?.[1] ?? wordFor(tag);
  const tools = (
    <>
      {form?.holds.map((inner) => (
        <IconButton
          key={inner}
          icon={Plus}
          label={`Add ${wordFor(inner)} to ${name}`}
          onClick={() => openDialog(forms, { file, tag: inner, path })}
        />
      ))}
      {form?.ordered && (
        <IconButton
          icon={ArrowUp}
          label={`Move ${name} up`}
          onClick={() => void edit('declaration.move_up', { file, path })}
        />
      )}
    </>
  );
  const detail = others
    .map(([key, text]) => (key === 'comment' ? text : `${key} ${text}`))
    .join(', ');
  return (
    <>
      <MemberRow
        name={name}
        detail={detail}
        title={`${name} ${detail}`}
        style={{ paddingLeft: 6 + 14 * path.length }}
        tools={tools}
        onFindUses={
          tag === 'tag' || tag === 'member' ? () => showUses(file, { kind: tag, name }) : undefined
        }
        onEdit={() => openDialog(forms, { file, tag, path, existing: declaration })}
        onRemove={() => edit('declaration.remove', { file, path })}
      />
      {children.map((child, index) => (
        <Rows key={index} {...{ file, forms }} declaration={child} path={[...path, index]} />
      ))}
    </>
  );
}

export function Declarations({ file, root }: { file: File; root: Declaration }) {
  const forms = useForms();
  const form = forms[root.tag];
  const children = root.children.map((declaration, index) => ({ declaration, index }));
  return (
    <>
      {form && form.fields.length > 0 && (
        <Section title="Options">
          <div className="options">
            <OptionFields
              isImmediate
              file={file}
              fields={form.fields}
              options={root.options}
              onChange={(name, text) =>
                edit('declaration.set', { file, path: [], options: { [name]: text } })
              }
            />
          </div>
        </Section>
      )}
      {form?.holds.map((tag) => (
        <Section
          key={tag}
          title={`${titleCase(wordFor(tag))}s`}
          tools={adder(`Add ${wordFor(tag)}`, () => openDialog(forms, { file, tag, path: [] }))}
        >
          <Paged
            items={children.filter(({ declaration }) => declaration.tag === tag)}
            first={FIRST_MEMBERS}
          >
            {({ declaration, index }) => (
              <Rows key={index} {...{ file, forms, declaration }} path={[index]} />
            )}
          </Paged>
        </Section>
      ))}
    </>
  );
}
