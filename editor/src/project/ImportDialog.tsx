// Importing a model, a map or tags: from the project, or from files that are copied into it first.
import { useState, type ChangeEvent } from 'react';
import { folderOf } from '../common/looks';
import { call, RequestError } from '../server/connection';
import { edit, newGesture } from '../server/queries';
import { openFile } from '../state/workspace';
import { ask, FormDialog, FormInput } from '../ui/dialogs';
import { ChoiceField } from '../ui/fields';
import type { Point } from '../ui/Modal';
import { showOverlay } from '../ui/overlays';
import { among, pick } from '../ui/picker';
import { joinPath, stemOf } from './files';

// A multiple of three, so that each piece is base64 by itself, and well under a request's limit.
const PIECE_BYTES = 3 << 19;
// The likeliest first: a world comes with its maps, and Tiled's tilesets may be .json too.
const SOURCES = [/\.world$/i, /\.(glb|gltf|tmx|tmj)$/i, /\.(json|ini|csv)$/i];

/** From the folder that was chosen, if one was. */
const pathOf = (file: File) => file.webkitRelativePath || file.name;

const sourcesAmong = (files: File[]) =>
  SOURCES.flatMap((pattern) => files.map(pathOf).filter((path) => pattern.test(path)));

function toBase64(blob: Blob) {
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,?/, ''));
    reader.onerror = () => reject(new Error('The browser could not read the file.'));
    reader.readAsDataURL(blob);
  });
}

async function upload(file: File, folder: string, batch: string, replace = false) {
  const { name, size } = file;
  try {
    for (let offset = 0; offset === 0 || offset < size; offset += PIECE_BYTES) {
      const data = await toBase64(file.slice(offset, offset + PIECE_BYTES));
      await call('import.upload', { folder, name, size, offset, data, replace, batch });
    }
  } catch (error) {
    const code = error instanceof RequestError ? error.data.code : undefined;
    // A folder also holds files that no import needs, which the server does not take.
    if (code === 'forbidden' && file.webkitRelativePath) return;
    if (replace || code !== 'duplicate-name') throw error;
    const text = 'The project has another file of that name. Undo does not bring that back.';
    if (!(await ask(`Replace ${joinPath(folder, name)}?`, text, ['Replace']))) throw error;
    await upload(file, folder, batch, true);
  }
}

function ImportDialog({ initialFolder, onClose }: { initialFolder: string; onClose: () => void }) {
  const [source, setSource] = useState('');
  const [chosen, setChosen] = useState<File[]>([]);
  const [name, setName] = useState('');
  const [folder, setFolder] = useState(initialFolder);
  const [scene, setScene] = useState('');
  const isModel = /\.(glb|gltf)$/i.test(source);

  function take(path: string, files: File[]) {
    setSource(path);
    setChosen(files);
    setName(stemOf(path).replace(/[^\p{L}\p{N}_-]+/gu, '_'));
  }

  async function chooseSource(at: Point) {
    const { sources } = await call('import.sources', {});
    const toCopy = sourcesAmong(chosen);
    const paths = new Set([...toCopy, ...sources.map(({ path }) => path)]);
    const path = await pick(
      at,
      toCopy.length ? 'Files to copy in, and in the project' : 'Files in the project',
      among([...paths].map((path) => ({ value: path, label: path }))),
    );
    if (path) take(path, toCopy.includes(path) ? chosen : []);
  }

  function chooseFiles({ target }: ChangeEvent<HTMLInputElement>) {
    const files = [...(target.files ?? [])];
    take(sourcesAmong(files)[0] ?? '', files);
  }

  async function submit() {
    if (!source) throw new Error('Choose a glTF model, a Tiled map or world, or Unreal’s tags.');
    const into = joinPath(folder.trim(), '');
    const batch = newGesture();
    try {
      for (const file of chosen) await upload(file, joinPath(into, folderOf(pathOf(file))), batch);
      const { file } = await edit('import.run', {
        source: chosen.length ? joinPath(into, source) : source,
        file: joinPath(into, name.trim() + (/\.(ini|csv)$/i.test(source) ? '.tags' : '.prefab')),
        scene: isModel ? scene.trim() : '',
      });
      openFile(file);
    } catch (error) {
      await call('import.withdraw', { batch });
      throw error;
    }
  }

  return (
    <FormDialog title="Import" action="Import" onSubmit={submit} onClose={onClose}>
      <div className="form-row">
        <span>Source</span>
        <ChoiceField
          label="Source"
          text={source}
          empty="Choose a file in the project"
          onOpen={chooseSource}
        />
      </div>
      <label className="form-row">
        <span>Or copy in</span>
        <input type="file" multiple onChange={chooseFiles} />
      </label>
      <label className="form-row">
        <span>Or a directory</span>
        <input type="file" {...{ webkitdirectory: '' }} onChange={chooseFiles} />
      </label>
      <p className="detail wraps">
        Choose its tilesets, buffers and images along with it. If they lie in subfolders, choose the
        directory that holds them all.
      </p>
      <FormInput label="Name" value={name} onChange={setName} />
      <FormInput label="Folder" value={folder} onChange={setFolder} />
      {isModel && <FormInput label="Scene" value={scene} onChange={setScene} />}
    </FormDialog>
  );
}

export function importFile(folder: string) {
  return showOverlay((close) => <ImportDialog initialFolder={folder} onClose={close} />);
}
