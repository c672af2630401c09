// The dialog that makes a file of any kind, or a variant.
import { Database, Sparkles, Swords } from 'lucide-react';
import { useState } from 'react';
import { chooseClass } from '../common/choosers';
import { FILE_ICONS } from '../common/looks';
import { call } from '../server/connection';
import { edit, newGesture } from '../server/queries';
import { openFile } from '../state/workspace';
import { FormDialog, FormInput } from '../ui/dialogs';
import { ChoiceField } from '../ui/fields';
import type { MenuItem } from '../ui/menu';
import { showOverlay } from '../ui/overlays';

const KINDS = ['prefab', 'scene', 'interface'] as const;

const DATA_KINDS = ['struct', 'enum'] as const;

interface NewFile {
  kind: (typeof KINDS | typeof DATA_KINDS)[number];
  /** What the dialog calls it, if not by its kind. */
  word?: string;
  /** The optional module that its base comes with. */
  uses?: string;
  folder: string;
  extends?: string;
}

/** Turns the module on in troupe.xml, unless its class is here already. */
async function requireModule(name: string, base: string, gesture: string) {
  const { classes } = await call('choices.classes', {});
  if (classes.some((choice) => choice.name === base)) return;
  await edit('declaration.add', {
    file: 'troupe.xml',
    path: [],
    tag: 'use',
    options: { name },
    gesture,
  });
}

function CreateDialog({ initial, onClose }: { initial: NewFile; onClose: () => void }) {
  const [name, setName] = useState('');
  const [folder, setFolder] = useState(initial.folder);
  const [base, setBase] = useState(initial.extends);
  const [gesture] = useState(newGesture);

  async function create() {
    if (initial.uses && base) await requireModule(initial.uses, base, gesture);
    const wanted = { kind: initial.kind, name: name.trim(), folder: folder.trim(), extends: base };
    openFile((await edit('file.create', { ...wanted, gesture })).file);
  }
  return (
    <FormDialog
      title={`New ${initial.word ?? initial.kind}`}
      action="Create"
      onSubmit={create}
      onClose={onClose}
    >
      <FormInput label="Name" value={name} onChange={setName} />
      {base && (
        <div className="form-row">
          <span>Parent class</span>
          <ChoiceField
            label="Parent class"
            text={base}
            onOpen={async (at) =>
              setBase((await chooseClass(at, 'Parent class', { purpose: 'extend' }, base)) ?? base)
            }
          />
        </div>
      )}
      <FormInput label="Folder" value={folder} onChange={setFolder} />
    </FormDialog>
  );
}

export function createFile(initial: NewFile) {
  return showOverlay((close) => <CreateDialog initial={initial} onClose={close} />);
}

export function createCommands(folder: string): MenuItem[] {
  return KINDS.map((kind) => ({
    label: `New ${kind}…`,
    icon: FILE_ICONS[kind],
    run: () => createFile({ kind, folder, extends: kind === 'prefab' ? 'Actor' : undefined }),
  }));
}

const PREFABS = [
  { word: 'data prefab', icon: Database, extends: 'Object' },
  { word: 'effect', icon: Sparkles, extends: 'GameplayEffect', uses: 'abilities' },
  { word: 'ability', icon: Swords, extends: 'GameplayAbility', uses: 'abilities' },
];

export function createDataCommands(folder: string): MenuItem[] {
  return [
    ...DATA_KINDS.map((kind) => ({
      label: `New ${kind}…`,
      icon: FILE_ICONS[kind],
      run: () => createFile({ kind, folder }),
    })),
    ...PREFABS.map(({ icon, ...rest }) => ({
      label: `New ${rest.word}…`,
      icon,
      run: () => createFile({ kind: 'prefab', folder, ...rest }),
    })),
  ];
}
