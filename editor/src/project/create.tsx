// The dialog that makes a prefab, a variant, an interface or a scene.
import { useState } from 'react';
import { chooseClass } from '../common/choosers';
import { FILE_ICONS } from '../common/looks';
import { edit } from '../server/queries';
import { openFile } from '../state/workspace';
import { FormDialog, FormInput } from '../ui/dialogs';
import { ChoiceField } from '../ui/fields';
import type { MenuItem } from '../ui/menu';
import { showOverlay } from '../ui/overlays';

const KINDS = ['prefab', 'scene', 'interface'] as const;

interface NewFile {
  kind: (typeof KINDS)[number];
  folder: string;
  extends?: string;
}

function CreateDialog({ initial, onClose }: { initial: NewFile; onClose: () => void }) {
  const [name, setName] = useState('');
  const [folder, setFolder] = useState(initial.folder);
  const [base, setBase] = useState(initial.extends);
  async function create() {
    const wanted = { kind: initial.kind, name: name.trim(), folder: folder.trim(), extends: base };
    openFile((await edit('file.create', wanted)).file);
  }
  return (
    <FormDialog title={`New ${initial.kind}`} action="Create" onSubmit={create} onClose={onClose}>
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
