// The project's images and models, each loaded once, and again when one of its files changes.
import { download, query } from '../server/connection';
import type { File } from '../server/types';
import { messageOf } from '../ui/toasts';

const CHECK_MS = 2000;
const GATHER_MS = 300;

export class Asset<T = unknown> {
  /** Missing while it loads, and if it could not be loaded. */
  value?: T;
  isLoading = true;
  /** Sentences for the user. A model that lacks a texture has one, and a value too. */
  readonly problems = new Set<string>();
  readonly stamps = new Map<File, number | undefined>();
  free?: () => void;

  async read(path: File) {
    const { stamp, problem } = (await query('view.files', { paths: [path] })).files[0] ?? {};
    this.stamps.set(path, stamp);
    if (problem) throw new Error(`${path} ${problem}`);
    return download(path);
  }
}

export async function decodeImage(name: string, bytes: ArrayBuffer) {
  try {
    const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
    return await createImageBitmap(new Blob([bytes]), options);
  } catch {
    throw new Error(`${name} is not an image that the browser can read`);
  }
}

export class Assets {
  private readonly assets = new Map<string, Asset>();
  private readonly checking = setInterval(() => void this.check().catch(() => null), CHECK_MS);
  private loading = 0;
  private gathering?: number;

  /** `onChange` is called once for many assets that arrive together. */
  constructor(private readonly onChange: () => void) {}

  /** A key always goes with the same kind of loader. */
  get<T>(key: string, load: (asset: Asset<T>) => Promise<T>) {
    const known = this.assets.get(key) as Asset<T> | undefined;
    if (known) return known;
    const asset = new Asset<T>();
    this.assets.set(key, asset);
    this.loading++;
    void load(asset)
      .then((value) => (asset.value = value))
      .catch((error: unknown) => asset.problems.add(messageOf(error)))
      .finally(() => {
        asset.isLoading = false;
        if (--this.loading) this.gathering ??= window.setTimeout(() => this.tell(), GATHER_MS);
        else this.tell();
      });
    return asset;
  }

  image = (path: File) =>
    this.get<ImageBitmap>(`image ${path}`, async (asset) =>
      decodeImage(path, await asset.read(path)),
    );

  clear() {
    for (const asset of this.assets.values()) asset.free?.();
    this.assets.clear();
  }

  dispose() {
    clearInterval(this.checking);
    this.clear();
  }

  private tell() {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    this.onChange();
  }

  private async check() {
    const loaded = [...this.assets].filter(([, asset]) => !asset.isLoading);
    const paths = [...new Set(loaded.flatMap(([, { stamps }]) => [...stamps.keys()]))];
    if (!paths.length || document.hidden) return;
    const { files } = await query('view.files', { paths });
    const now = new Map(paths.map((path, index) => [path, files[index]?.stamp]));
    const stale = loaded.filter(([, { stamps }]) =>
      [...stamps].some(([path, stamp]) => now.get(path) !== stamp),
    );
    for (const [key, asset] of stale) {
      asset.free?.();
      this.assets.delete(key);
    }
    if (stale.length) this.tell();
  }
}
